// Brings both sides of a match into view by scrolling their panes. Without this script a
// match's number is a plain link, which scrolls the page as well.

/**
 * Returns the number of the match that was clicked on, or in.
 * @param {Element} clicked
 * @returns {HTMLAnchorElement | undefined}
 */
function numberOf(clicked) {
  if (clicked instanceof HTMLAnchorElement) return clicked.dataset.match ? clicked : undefined;
  if (!clicked.matches("mark") || !getSelection()?.isCollapsed) return undefined;
  const numbers = [...(clicked.closest(".source")?.querySelectorAll("a") ?? [])];
  return numbers.findLast((number) => number.compareDocumentPosition(clicked) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/**
 * Scrolls a match to the top of what is in view of its pane.
 * @param {Element} number
 */
function raise(number) {
  const margin = 32;
  const pane = /** @type {Element} */ (number.closest(".source"));
  pane.scrollTop += number.getBoundingClientRect().top - Math.max(0, pane.getBoundingClientRect().top) - margin;
  number.classList.add("chosen");
}

addEventListener("click", (event) => {
  const own = numberOf(/** @type {Element} */ (event.target));
  const other = own && document.getElementById(own.hash.slice(1));
  if (!own || !other) return;
  event.preventDefault();
  for (const number of document.querySelectorAll(".chosen")) number.classList.remove("chosen");
  raise(own);
  raise(other);
  other.focus({ preventScroll: true });
  other.scrollIntoView({ block: "nearest" }); // On a phone its pane may be off the screen.
});
