// Elements are built from nodes and text, never from markup, so report text stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function is a listener for the event of that name
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (value !== undefined) {
      element.setAttribute(name, String(value));
    }
  }
  for (const child of children.flat()) {
    if (child || child === 0) {
      element.append(typeof child === 'number' ? String(child) : child);
    }
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes | string} attributes or only the class
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes, ...children) {
  const all = typeof attributes === 'string' ? { class: attributes || undefined } : attributes;
  return fill(document.createElement(tag), all, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Sets the --size property. The content policy forbids style attributes.
 * @param {HTMLElement} element
 * @param {number} size
 */
export function sized(element, size) {
  element.style.setProperty('--size', String(size));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} n */
export function digits(n) {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ',');
}

/**
 * Replaces an element's content. Descendants with a data-key keep their focus and scroll position.
 * When the focused one goes, the one that takes its place gets the focus.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function redraw(parent, children) {
  const keyed = () => [...parent.querySelectorAll('[data-key]')].map((element) => /** @type {HTMLElement} */ (element));
  const before = new Map(keyed().map((element) => [
    element.dataset.key,
    { focused: element === document.activeElement, left: element.scrollLeft, top: element.scrollTop },
  ]));
  const focusedAt = keyed().findIndex((element) => element === document.activeElement);
  parent.replaceChildren(fill(h('div', 'stack'), {}, children));
  for (const element of keyed()) {
    const was = before.get(element.dataset.key);
    before.delete(element.dataset.key);
    if (was?.left || was?.top) {
      element.scrollTo(was.left, was.top);
    }
    if (was?.focused) {
      element.focus({ preventScroll: true });
    }
  }
  if (focusedAt >= 0 && !parent.contains(document.activeElement)) {
    keyed().slice(0, focusedAt + 1).at(-1)?.focus({ preventScroll: true });
  }
}
