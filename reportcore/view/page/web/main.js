// Wires up the toolbar, and draws the page after every change.

import { cases, data } from './data.js';
import { byId, h, redraw } from './dom.js';
import { Found } from './found.js';
import { copy, followTheme, losesScroll } from './host.js';
import { reportMarkdown } from './markdown.js';
import { search, wordsOf } from './search.js';
import { htmlReportLink, sections } from './sections.js';
import { changes, save, state, update } from './state.js';
import { summary } from './summary.js';
import { closeChoosers } from './table.js';
import { amount, button } from './widgets.js';

const searchField = /** @type {HTMLInputElement} */ (byId('search'));
const switcher = /** @type {HTMLSelectElement} */ (byId('switcher'));

/** @type {{key: string, found: Found} | undefined} */
let lastSearch;

function currentView() {
  const index = data.sources.findIndex(({ label }) => label === state.source);
  const words = wordsOf(state.query);
  const key = [index, ...words].join(' ');
  if (lastSearch?.key !== key) {
    lastSearch = { key, found: new Found(search(index, state.query)) };
  }
  return { found: lastSearch.found, source: index < 0 ? undefined : data.sources[index], words };
}

/** @param {string} query */
function setQuery(query) {
  if (searchField.value !== query) {
    searchField.value = query;
  }
  scrollTo(0, 0);
  update(() => Object.assign(state, { query, lengths: {} }));
}

/** @param {{state: string, title: string, text: string}} notice */
function noticePanel(notice) {
  const withFlags = notice.text.split(/(--[\w=.-]*\w)/).map((part, i) => (i % 2 ? h('code', '', part) : part));
  return h('section', `panel notice ${notice.state}`, h('h2', '', notice.title), h('p', '', withFlags));
}

function draw() {
  const { found, source, words } = currentView();
  const searching = words.length > 0 && cases.length > 0;
  const only = source ?? (data.sources.length === 1 ? data.sources[0] : undefined);
  byId('facts').textContent = only ? `${only.label} · ${only.facts}` : data.facts;
  byId('html-report').replaceChildren((only && htmlReportLink(only, 'button')) ?? '');
  byId('matches').textContent = searching ? `${amount('total', found.cases.length)} found` : '';

  const problems = data.problems.length > 0 && h('ul', { class: 'problems', 'aria-label': 'Problems' }, data.problems.map((problem) => h('li', '', problem)));
  const notice = data.notice && !searching && noticePanel(data.notice);
  if (found.cases.length > 0) {
    redraw(byId('content'), [problems, summary(found, source, searching), notice, ...sections(found, searching || source !== undefined)]);
  } else if (searching) {
    const nothing = noticePanel({ state: 'empty', title: 'No test matches', text: 'A test must hold every word of the search.' });
    nothing.append(button('clear', 'Clear the search', () => setQuery('')));
    redraw(byId('content'), [problems, nothing]);
  } else {
    redraw(byId('content'), [notice, problems]);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === '/' && event.target !== searchField && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    searchField.select();
    searchField.focus();
  } else if (event.key === 'Escape') {
    closeChoosers(null);
    if (event.target === searchField) {
      setQuery('');
    }
  }
}

function start() {
  followTheme();
  document.title = `${data.title} · Test report`;
  byId('title').textContent = data.title;
  byId('exported').textContent = data.exported;
  byId('toolbar').hidden = byId('copy').hidden = cases.length === 0;

  searchField.value = state.query;
  searchField.addEventListener('input', () => setQuery(searchField.value));
  switcher.hidden = data.sources.length < 2;
  switcher.append(...data.sources.map(({ label }) => new Option(label, label, false, label === state.source)));
  switcher.addEventListener('change', () => update(() => (state.source = switcher.value)));
  byId('fold').addEventListener('click', () => update(() => Object.assign(state, { allFolded: true, folded: {} })));
  byId('unfold').addEventListener('click', () => update(() => Object.assign(state, { allFolded: false, folded: {} })));
  byId('copy').addEventListener('click', () => {
    const { found, source, words } = currentView();
    copy('the report as Markdown', reportMarkdown(found, source ? [source.label, ...words] : words));
  });
  document.addEventListener('keydown', onKey);
  document.addEventListener('pointerdown', (event) => closeChoosers(event.target));

  changes.addEventListener('change', draw);
  draw();
  if (losesScroll) {
    scrollTo(0, state.scroll);
    addEventListener('scrollend', () => {
      state.scroll = scrollY;
      save();
    });
  }
}

start();
