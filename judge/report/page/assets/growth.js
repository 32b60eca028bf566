// How time grows with the size of the maze. Each curve has its own marker as well as its colour.

const markers = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", "M-4-4h8v8h-8z", "M0-6L5.5 4h-11z", "M0-6L6 0 0 6-6 0z",
  "M0 6L5.5-4h-11z", "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
];
const markerAt = (slot, x, y) => svg("path", { class: "marker", d: markers[slot], transform: `translate(${x} ${y})` });

function growthPlot(all) {
  const entries = all.filter((entry) => entry.cases.some(isTimed));
  const families = [...new Set(entries.flatMap((entry) => entry.cases.filter(isTimed).map((timing) => timing.algorithm)))];
  let [family] = families;
  const slots = markers.map((_, slot) => entries[slot]); // the entry that each marker stands for

  const plot = html("div");
  const choices = entries.map((entry) => {
    const box = html("input", { type: "checkbox", autocomplete: "off", change: () => toggle(entry) });
    return { entry, box, label: html("label") };
  });
  const toggle = (entry) => {
    const slot = slots.indexOf(entry);
    if (slot >= 0) slots[slot] = undefined;
    else slots[slots.includes(undefined) ? slots.indexOf(undefined) : slots.length - 1] = entry;
    draw();
  };
  const draw = () => {
    const curves = slots.map((entry) => (entry?.cases ?? [])
      .filter((timing) => isTimed(timing) && timing.algorithm === family)
      .sort((a, b) => a.cells - b.cells));
    setChildren(plot, curves.flat().length ? growthChart(curves, plot.clientWidth) : html("p", {}, "Choose an entry with times on these mazes."));
    for (const { entry, box, label } of choices) {
      const slot = slots.indexOf(entry);
      const { exponent } = entry.families?.find(({ algorithm }) => algorithm === family) ?? entry;
      box.checked = slot >= 0;
      if (!box.parentNode) label.append(box, html("span"), html("bdi", {}, entry.entry), html("small"));
      setChildren(box.nextSibling, slot >= 0 && svg("svg", { class: `series-${slot}`, width: 14, height: 14 }, markerAt(slot, 7, 7)));
      setChildren(label.lastChild, growth(exponent));
    }
  };
  const choose = (index) => {
    family = families[index];
    draw();
  };

  let width;
  new ResizeObserver(() => {
    if (width !== plot.clientWidth) requestAnimationFrame(draw);
    width = plot.clientWidth;
  }).observe(plot);
  return html("figure", { class: "card" },
    html("div", { class: "heading" }, html("h4", {}, "Growth"), families.length > 1 && chooser("Family", families, 0, choose)),
    plot,
    html("div", { class: "choices", role: "group", "aria-label": "Entries to plot" }, choices.map(({ label }) => label)),
    html("figcaption", {}, "Median time, with its 95% interval, against the number of cells n, for up to six entries. " +
      "Both scales are logarithmic, so a steeper line grows faster. Exponents leave out start-up time."));
}

function growthChart(curves, width) {
  const [height, left, right, top, bottom] = [300, 50, 10, 8, 38];
  const timings = curves.flat();
  const cells = logScale(timings.map((timing) => timing.cells), Math.max(3, width / 90));
  const times = logScale(timings.flatMap((t) => [t.median_ms, t.low_ms, t.high_ms]).filter((time) => time > 0), 7);
  const x = (n) => left + cells.at(n) * (width - left - right);
  const y = (time) => top + (1 - times.at(time)) * (height - top - bottom);

  const curve = (points, slot) => points.length > 0 && svg("g", { class: `series-${slot}` },
    svg("polyline", { class: "curve", points: points.map((t) => `${x(t.cells)},${y(t.median_ms)}`).join(" ") }),
    points.map((t) => svg("g", {},
      svg("title", {}, `${t.maze}: ${duration(t.median_ms)}`),
      t.low_ms > 0 && t.high_ms > 0 && svg("path", { class: "curve", d: `M${x(t.cells) - 3} ${y(t.low_ms)}h6m-3 0V${y(t.high_ms)}m-3 0h6` }),
      markerAt(slot, x(t.cells), y(t.median_ms)))));
  return svg("svg", { class: "growth", width: "100%", height, role: "img", "aria-label": "Time against the number of cells" },
    times.ticks.map((tick) => [
      svg("path", { class: "rule", d: `M${left} ${y(tick)}H${width - right}` }),
      svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, duration(tick)),
    ]),
    cells.ticks.map((tick) => [
      svg("path", { class: "rule", d: `M${x(tick)} ${top}V${height - bottom}` }),
      svg("text", { x: x(tick), y: height - bottom + 15, "text-anchor": "middle" }, whole(tick)),
    ]),
    svg("text", { x: (width + left) / 2, y: height - 4, "text-anchor": "middle" }, "cells"),
    curves.map(curve));
}
