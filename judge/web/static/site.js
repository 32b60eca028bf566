// What scripts add to the pages, all of which work without them.

import { keepDrafts, restoreDrafts } from "./drafts.js";
import { follow } from "./live.js";
import { localise, tick } from "./times.js";

/**
 * Fills in what the server cannot, since it sends everyone the same scoreboard and knows no time zone.
 * @param {ParentNode} root
 */
function personalise(root) {
  localise(root);
  for (const row of root.querySelectorAll("tr")) {
    if (row.dataset.entry) row.classList.toggle("mine", row.dataset.entry === document.body.dataset.entry);
  }
}

/**
 * Lets files be dropped anywhere on a file input's label, and refuses too many bytes before they are sent.
 * @param {HTMLInputElement} input
 */
function acceptDrops(input) {
  const zone = input.closest("label");
  const check = () => {
    const bytes = [...(input.files ?? [])].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > Number(input.dataset.maxBytes) ? (input.dataset.tooLarge ?? "") : "");
  };
  input.addEventListener("change", check);
  zone?.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone?.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone?.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    input.files = event.dataTransfer?.files ?? null;
    check();
  });
}

/** Keeps a double click from sending a form twice. */
function sendFormsOnce() {
  /** @type {WeakMap<EventTarget, number>} */
  const sent = new WeakMap();
  addEventListener("submit", (event) => {
    if (!event.target) return;
    if (event.timeStamp - (sent.get(event.target) ?? -Infinity) < 1000) event.preventDefault();
    else sent.set(event.target, event.timeStamp);
  });
}

/** @param {string} id of the part of the page that was updated */
function updated(id) {
  restoreDrafts();
  // Messages are read as they arrive, and only the reply to a request can set the cookie that says so.
  if (id === "live" && document.querySelector("[data-marks-read]")) fetch(location.href, { method: "HEAD" }).catch(() => {});
}

personalise(document);
setInterval(() => tick(document), 1000);
sendFormsOnce();
for (const input of document.querySelectorAll("input")) {
  if (input.type === "file") acceptDrops(input);
}
if (document.body.dataset.stream) follow(document.body.dataset.stream, personalise, updated);
keepDrafts(); // This is last, since it throws where storage is forbidden.
