// Building elements and formatting numbers. A string only ever becomes a text node.

const byId = (id) => document.getElementById(id);

// fill gives a node attributes and children. An attribute that is a function is a listener.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  return setChildren(node, children);
}

// setChildren takes nested lists, and skips what is false, empty or missing.
function setChildren(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const clamp = (x, least, most) => Math.max(least, Math.min(most, x));

const wholeNumbers = new Intl.NumberFormat("en");
const roundNumbers = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const whole = (n) => wholeNumbers.format(n);
const rounded = (n) => roundNumbers.format(n);
const duration = (ms) => (ms >= 1000 ? `${rounded(ms / 1000)} s` : `${rounded(ms)} ms`);
const memory = (kib) => (kib >= 1024 ? `${rounded(kib / 1024)} MiB` : `${whole(kib)} KiB`);
const words = (identifier) => identifier.replaceAll("_", " ");

// breakable lets a line end after each underscore, dot or @ of a name, rather than inside a word.
const breakable = (name) => name.split(/(?<=[_.@])/).map((part, i) => [i > 0 && html("wbr"), part]);

// printable drops a terminal's colour codes, and shows other control characters as symbols.
function printable(text) {
  return text
    .replace(/\x1b\[[0-9;]*m/g, "")
    .replace(/\r\n/g, "\n")
    .replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)));
}

// chooser returns a labelled list, which calls choose with the index of an option.
function chooser(label, options, chosen, choose) {
  const select = html("select", { autocomplete: "off", change: () => choose(select.selectedIndex) }, options.map((o) => html("option", {}, o)));
  select.selectedIndex = chosen;
  return html("label", {}, `${label} `, select);
}
