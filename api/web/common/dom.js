/** @file Making elements. Strings only ever become text nodes, so users' text is never markup. */

/** @typedef {Node | string | false | null | undefined} Part */
/** @typedef {Part | Part[]} Content */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * Replaces what an element holds. Parts that are false, null or undefined are left out.
 * @param {Element} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren(...content.flat().flatMap((part) => (part ? [part] : [])));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes a function under `onclick` listens for `click`
 * @param {Content[]} content
 */
function build(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice('on'.length), value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  fill(element, ...content);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function html(tag, attributes = {}, ...content) {
  return build(document.createElement(tag), attributes, content);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes = {}, ...content) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
}

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/**
 * Fills `holder` only if `key` has changed, so that what has the focus is not replaced for nothing.
 * @param {Element} holder
 * @param {unknown} key
 * @param {() => Content} draw
 */
export function refill(holder, key, draw) {
  const text = JSON.stringify(key);
  if (keys.get(holder) !== text) {
    keys.set(holder, text);
    fill(holder, draw());
  }
}
