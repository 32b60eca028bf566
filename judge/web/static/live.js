// Keeps parts of the page up to date. The server sends a part's HTML whenever it changes.

/**
 * Follows a stream while the page is in view. A browser opens only six
 * connections to one server, so tabs in the background must not hold any.
 * @param {string} url
 * @param {(fresh: ParentNode) => void} prepare is given each new content before it is shown
 * @param {(id: string) => void} shown is told of each part that has been updated
 */
export function follow(url, prepare, shown) {
  /** @type {EventSource | undefined} */
  let stream;
  let retry = 0;
  let failures = 0;

  /** @param {MessageEvent<string>} event is named for the element that it fills */
  const update = (event) => {
    const fresh = document.createElement("template");
    fresh.innerHTML = JSON.parse(event.data);
    prepare(fresh.content);
    const region = document.getElementById(event.type);
    if (region) patch(region, fresh.content);
    failures = 0;
    showOffline("");
    shown(event.type);
  };
  const close = () => {
    clearTimeout(retry);
    stream?.close();
  };
  const open = () => {
    close();
    if (document.hidden) return;
    stream = new EventSource(url);
    stream.addEventListener("live", update);
    stream.addEventListener("tabs", update);
    stream.addEventListener("refused", (event) => {
      close();
      showOffline(`This page no longer updates: ${JSON.parse(event.data)}.`);
    });
    stream.addEventListener("error", () => {
      close();
      if (failures > 0) showOffline("Live updates are interrupted. Trying again…");
      // The waits differ, so that a server that has just restarted is not met by everyone at once.
      retry = setTimeout(open, Math.min(2 ** failures++, 15) * 1000 * (1 + Math.random()));
    });
  };
  document.addEventListener("visibilitychange", open);
  open();
}

/** @param {string} message */
function showOffline(message) {
  document.getElementById("offline")?.replaceChildren(message);
}

/**
 * Makes the children of a node like those of another, and changes no more than
 * it must, so that focus, typed text and opened details stay as they are.
 * @param {Node} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  let next = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const match = findMatch(next, wanted);
    if (!match) {
      old.insertBefore(wanted, next);
      continue;
    }
    next = removeUntil(next, match);
    if (match instanceof Element && wanted instanceof Element) {
      copyAttributes(match, wanted);
      if (!(match instanceof HTMLTextAreaElement)) patch(match, wanted); // Its text may be what a refusal gave back.
    } else if (match.nodeValue !== wanted.nodeValue) {
      match.nodeValue = wanted.nodeValue;
    }
  }
  removeUntil(next, null);
}

/**
 * Returns the node that stands for wanted: the one with its id, or else the first if that is of the same kind.
 * @param {ChildNode | null} first
 * @param {Node} wanted
 */
function findMatch(first, wanted) {
  const id = (/** @type {Node} */ node) => (node instanceof Element && node.getAttribute("id")) || "";
  for (let node = first; node; node = node.nextSibling) {
    if (node.nodeName === wanted.nodeName && id(node) === id(wanted)) return node;
    if (!id(wanted)) break;
  }
  return null;
}

/**
 * Removes the siblings from first up to end, and returns the one after end.
 * @param {ChildNode | null} first
 * @param {ChildNode | null} end
 */
function removeUntil(first, end) {
  for (let node = first; node && node !== end; ) {
    const following = node.nextSibling;
    node.remove();
    node = following;
  }
  return end?.nextSibling ?? null;
}

/**
 * Whether details are open is the reader's choice, so that is not copied.
 * @param {Element} to
 * @param {Element} from
 */
function copyAttributes(to, from) {
  for (const name of new Set([...to.getAttributeNames(), ...from.getAttributeNames()])) {
    const value = from.getAttribute(name);
    if (name === "open" || value === to.getAttribute(name)) continue;
    if (value === null) to.removeAttribute(name);
    else to.setAttribute(name, value);
  }
}
