// Keeps what is typed into a form with an id, in this tab, until the server has acted on that form.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */
/** @typedef {Record<string, string | boolean>} Draft the fields that were changed, by name */

const { account = "", base = "", sent = "" } = document.body.dataset;

/**
 * Names a form's draft. A field called "id" would hide the form's own property.
 * @param {HTMLFormElement} form
 */
function draftName(form) {
  const id = form.getAttribute("id");
  return id && account ? JSON.stringify([account, base, id, form.getAttribute("action")]) : "";
}

/**
 * @param {string} name
 * @returns {Draft}
 */
function read(name) {
  return JSON.parse(sessionStorage.getItem(name) ?? "{}");
}

/**
 * @param {unknown} element
 * @returns {element is Field}
 */
function isKept(element) {
  if (element instanceof HTMLInputElement) return !["hidden", "password", "file", "radio"].includes(element.type);
  return element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;
}

/** @param {Event} event */
function remember({ target: field }) {
  if (!isKept(field) || !field.form || !draftName(field.form)) return;
  const name = draftName(field.form);
  const value = field instanceof HTMLInputElement && field.type === "checkbox" ? field.checked : field.value;
  sessionStorage.setItem(name, JSON.stringify({ ...read(name), [field.name]: value }));
}

/** @type {WeakSet<HTMLFormElement>} */
const restored = new WeakSet();

/** Fills in the forms that are new on the page. */
export function restoreDrafts() {
  for (const form of document.forms) {
    if (restored.has(form) || !draftName(form)) continue;
    restored.add(form);
    const draft = read(draftName(form));
    for (const field of form.elements) {
      if (!isKept(field) || !(field.name in draft)) continue;
      const value = draft[field.name];
      if (typeof value === "string") field.value = value;
      else if (field instanceof HTMLInputElement) field.checked = value;
      if (value) form.closest("details")?.setAttribute("open", "");
    }
  }
}

/** @param {SubmitEvent} event */
function noteSending({ target: form }) {
  if (!(form instanceof HTMLFormElement)) return;
  // The next person at this tab must find nothing.
  if (form.getAttribute("action") === "/logout") sessionStorage.clear();
  else if (draftName(form)) sessionStorage.setItem(sending(form.getAttribute("action")), draftName(form));
}

/** @param {string | null} action */
function sending(action) {
  return `sending ${action}`;
}

/** Drops the draft of the form that the server has just acted on, and keeps all others. */
export function keepDrafts() {
  sessionStorage.removeItem(sessionStorage.getItem(sending(sent)) ?? "");
  restoreDrafts();
  addEventListener("input", remember);
  addEventListener("submit", noteSending);
}
