// Sorts and searches the leaderboard that the HTML holds. The grid and the viewer follow its order.

class Leaderboard {
  onChange = () => {};
  onChoose = () => {};

  constructor() {
    this.rows = [...document.querySelectorAll("#standings tbody tr")];
    this.order = [...this.rows.keys()];
    this.headers = [...document.querySelectorAll("#standings th[data-first]")];
    for (const header of this.headers) {
      const sort = () => this.sort(header);
      setChildren(header, html("button", { type: "button", class: "plain", click: sort }, header.textContent));
    }
    this.rows.forEach((row, entry) => {
      const name = row.querySelector(".name");
      setChildren(name, breakable(name.textContent));
      if (byId("runs").hidden) return; // the mazes are hidden, so there is no run to open
      const button = html("button", { type: "button", class: "plain link", click: () => this.onChoose(entry) });
      name.replaceWith(button);
      button.append(name);
    });
    byId("search").addEventListener("input", (event) => this.search(event.target.value));
  }

  // shown returns the entries that match the search, in the order of the table.
  get shown() {
    return this.order.filter((entry) => !this.rows[entry].hidden);
  }

  // sort orders by a column, or reverses it. Entries without a value stay last, and ties keep their rank.
  // A total over fewer mazes is not comparable, so it comes after those over more.
  sort(header) {
    const reversed = { ascending: "descending", descending: "ascending" };
    const direction = reversed[header.getAttribute("aria-sort")] ?? header.dataset.first;
    for (const other of this.headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction);

    const sign = direction === "ascending" ? 1 : -1;
    const names = new Intl.Collator(undefined, { numeric: true });
    const compare = (a, b) => {
      const [x, y] = [a, b].map((entry) => this.rows[entry].cells[header.cellIndex].dataset);
      if (x.value === undefined) return sign * names.compare(contest.entries[a].name, contest.entries[b].name);
      return (x.value === "") - (y.value === "") || (y.solved ?? 0) - (x.solved ?? 0) || sign * (x.value - y.value);
    };
    this.order.sort((a, b) => compare(a, b) || a - b);
    byId("standings").tBodies[0].append(...this.order.map((entry) => this.rows[entry]));
    this.onChange();
  }

  // search keeps the entries that match every word, whatever the case and accents. A word may be any part of
  // the name, but must begin a word of the language, a tag or a verdict: "time" does not find a runtime error.
  search(query) {
    const plain = (text) => words(text).normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase();
    const wanted = plain(query).split(/\s+/).filter(Boolean);
    for (const [entry, row] of this.rows.entries()) {
      const verdicts = new Set(contest.entries[entry].results.map((result) => (isVerdict(result) ? contest.verdicts[result] : "accepted")));
      const name = plain(contest.entries[entry].name);
      const labels = plain(["", row.cells[1].textContent, ...verdicts].join(" "));
      row.hidden = !wanted.every((word) => name.includes(word) || labels.includes(` ${word}`));
    }
    byId("matches").textContent = wanted.length ? `${this.shown.length} of ${this.rows.length} match` : "";
    this.onChange();
  }
}
