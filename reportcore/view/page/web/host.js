// All that differs between a browser and an editor's webview.

import { data } from './data.js';
import { byId, h } from './dom.js';

/** @typedef {{postMessage(message: object): void, getState(): unknown, setState(state: unknown): void}} Editor */

/** @type {Editor | undefined} */
const editor = Reflect.get(globalThis, 'acquireVsCodeApi')?.();

const STORAGE_KEY = `pytest-report-lsp:${data.id}`;

/** An editor's page has no address that a link could lead to. */
export const isInEditor = editor !== undefined;

/** A browser restores the scroll position by itself, but a webview whose html is replaced does not. */
export const losesScroll = isInEditor;

/** @returns {unknown} */
export function recall() {
  try {
    return editor?.getState() ?? JSON.parse(localStorage.getItem(STORAGE_KEY) ?? 'null');
  } catch {
    return null; // Storage can be refused to a file.
  }
}

/** @param {unknown} view */
export function remember(view) {
  editor?.setState(view);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(view));
  } catch {
    // The view then starts afresh next time.
  }
}

/**
 * A link that an editor follows itself.
 * @param {import('./dom.js').Attributes} attributes
 * @param {string | undefined} url
 * @param {object} message
 * @param {string} text
 */
export function link(attributes, url, message, text) {
  const click = (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    if (editor) {
      event.preventDefault();
      editor.postMessage(message);
    }
  };
  return h('a', { ...attributes, href: editor ? '#' : url, target: editor ? undefined : '_blank', rel: 'noreferrer',
    click }, text);
}

let toastTimer = 0;

/** @param {string} text */
function toast(text) {
  byId('toast').textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => byId('toast').replaceChildren(), 2500);
}

/**
 * @param {string} what
 * @param {string} text
 */
export async function copy(what, text) {
  try {
    if (editor) {
      editor.postMessage({ type: 'copy', text });
    } else {
      await writeClipboard(text);
    }
    toast(`Copied ${what}`);
  } catch {
    toast('Nothing was copied: the browser refused access to the clipboard');
  }
}

/** @param {string} text */
async function writeClipboard(text) {
  if (navigator.clipboard) {
    return navigator.clipboard.writeText(text);
  }
  // A CI server on plain HTTP gets only the older command.
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
  };
  document.addEventListener('copy', supply);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', supply);
  if (!copied) {
    throw new Error('refused');
  }
}

/**
 * Follows the editor's theme, or else the system's. It returns the function that looks again.
 * @param {() => boolean} onPaper
 */
export function followTheme(onPaper) {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const apply = () => {
    const kind = document.body.dataset.vscodeThemeKind;
    const dark = kind ? !kind.endsWith('light') : system.matches;
    document.documentElement.dataset.theme = dark && !onPaper() ? 'dark' : 'light';
  };
  system.addEventListener('change', apply);
  new MutationObserver(apply).observe(document.body, { attributes: true });
  apply();
  return apply;
}
