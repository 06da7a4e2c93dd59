// Terminal colour codes. Go has removed every other escape sequence.

import { h } from './dom.js';

// eslint-disable-next-line no-control-regex -- the escape character is the subject here
const COLOUR_CODE = /\x1b\[([\d;:]*)m/g;

/**
 * @typedef {{
 *   color?: string, backgroundColor?: string, fontWeight?: string, opacity?: string, fontStyle?: string,
 *   textDecoration?: string
 * }} Pen
 */

/** @type {Record<number, Pen>} */
const EFFECTS = {
  1: { fontWeight: 'bold' },
  2: { opacity: '0.7' },
  3: { fontStyle: 'italic' },
  4: { textDecoration: 'underline' },
  22: { fontWeight: '', opacity: '' },
  23: { fontStyle: '' },
  24: { textDecoration: '' },
  39: { color: '' },
  49: { backgroundColor: '' },
};

/** @param {string} text */
export function withoutColours(text) {
  return text.replace(COLOUR_CODE, '');
}

/**
 * One of a terminal's 256 colours. The first 16 follow the theme.
 * @param {number} n
 */
function paletteColour(n) {
  if (n < 16) {
    return `var(--ansi-${n % 8})`;
  }
  const levels = n >= 232
    ? Array(3).fill(8 + (n - 232) * 10)
    : [36, 6, 1].map((weight) => Math.floor((n - 16) / weight) % 6).map((level) => level && 55 + level * 40);
  return `rgb(${levels})`;
}

/**
 * @param {Pen} pen
 * @param {string} parameters
 * @returns {Pen}
 */
function applyCodes(pen, parameters) {
  const codes = parameters.replaceAll('::', ':').split(/[;:]/).map(Number);
  while (codes.length > 0) {
    const code = Number(codes.shift());
    const [tens, units] = [Math.floor(code / 10), code % 10];
    if (code === 0) {
      pen = {};
    } else if (code in EFFECTS) {
      pen = { ...pen, ...EFFECTS[code] };
    } else if ([3, 4, 9, 10].includes(tens)) {
      let colour = paletteColour(units);
      if (units === 8) {
        colour = codes.shift() === 5 ? paletteColour(Number(codes.shift())) : `rgb(${codes.splice(0, 3)})`;
      }
      // A tint keeps the text on it readable in both themes.
      pen = tens % 2 ? { ...pen, color: colour }
        : { ...pen, backgroundColor: `color-mix(in srgb, ${colour} 25%, transparent)` };
    }
  }
  return pen;
}

/** @param {string} text */
export function coloured(text) {
  /** @type {Pen} */
  let pen = {};
  return text.split(COLOUR_CODE).map((part, i) => {
    if (i % 2) {
      pen = applyCodes(pen, part);
      return '';
    }
    if (!part || Object.keys(pen).length === 0) {
      return part;
    }
    const span = h('span', '', part);
    Object.assign(span.style, pen);
    return span;
  });
}
