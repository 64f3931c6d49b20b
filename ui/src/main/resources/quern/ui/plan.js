// A plan as a tree of operators, each with its rows and its share of the time.

import { card, html, meter, table } from './dom.js';
import { count, duration, size } from './format.js';

const MAX_INDENT = 40;
const EXCHANGES = ['Shuffle', 'Broadcast'];

export function planCard({ operators, rewrites }, title) {
  const longest = Math.max(...operators.map(operator => operator.metrics?.nanos ?? 0));
  const guides = treeGuides(operators);
  return card(title.toLowerCase().replace(' ', '-'), title, null,
    table(['Operator', '>Rows', '>Estimate', '>Time', '', '>Peak', '>Spilled'],
      operators.map((operator, i) => row(operator, guides[i], longest))),
    rewrites.rules.length > 0
      && html('div.rewrites', html('h3', 'Rewrites'), rewrites.rules.map(rule => html('span.rule', rule))),
    rewrites.notes.map(note => html('p.note', note)));
}

function row({ text, estimatedRows, metrics }, guides, longest) {
  const [name] = text.split(' ', 1);
  const cell = show => html('td.number', metrics && show());
  return html('tr',
    html('td.operator', html('div',
      guides.map(kind => html(`i.guide.${kind}`)),
      html('span', html(EXCHANGES.includes(name) ? 'b.exchange' : 'b', name), text.slice(name.length)))),
    cell(() => count(metrics.rows)),
    html('td.number.quiet', count(estimatedRows)),
    cell(() => duration(metrics.nanos / 1e6)),
    html('td.share', metrics && meter(metrics.nanos / longest)),
    cell(() => size(metrics.peakBytes)),
    cell(() => size(metrics.spilledBytes)));
}

/** The lines to the left of each row. Going upwards, a depth is open while a later sibling waits. */
function treeGuides(operators) {
  const open = [];
  return operators.toReversed().map(({ depth }) => {
    const guides = Array.from({ length: depth }, (_, i) => {
      if (i + 1 === depth) {
        return open[depth] ? 'fork' : 'last';
      }
      return open[i + 1] ? 'through' : 'blank';
    });
    open.length = depth;
    open[depth] = true;
    return guides.slice(-MAX_INDENT);
  }).reverse();
}
