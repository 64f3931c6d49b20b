// Builds elements. A string always becomes a text node, so users' text is never markup.

/** `spec` is a tag and its classes, as in `td.number`. Children that are null or false are left out. */
export function html(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  return fill(document.createElement(tag), classes, children);
}

export function svg(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return fill(element, classes, children);
}

function fill(element, classes, children) {
  element.classList.add(...classes);
  children.flat(3).filter(child => child != null && child !== false).forEach(child => element.append(child));
  return element;
}

export function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

export function percent(share) {
  return `${100 * Math.max(0, Math.min(1, share || 0))}%`;
}

export function meter(share) {
  return html('div.meter', styled(html('div'), { width: percent(share) }));
}

export function card(id, title, aside, ...body) {
  return Object.assign(html('section.card', html('div.heading', html('h2', title), aside), body), { id });
}

/** Each entry is a swatch's class and its meaning. */
export function legend(...entries) {
  return html('div.legend', entries.map(([kind, text]) => html('span', html(`i.${kind}`), text)));
}

/** Each entry is a label and a value. */
export function figures(...entries) {
  return html('dl.figures', entries.map(([label, value]) => html('div', html('dt', label), html('dd', value))));
}

/** A heading that starts with `>` stands over numbers. */
export function table(headings, rows) {
  const cells = headings.map(text => text.startsWith('>') ? html('th.number', text.slice(1)) : html('th', text));
  return html('div.scroll', html('table', html('thead', html('tr', cells)), html('tbody', rows)));
}

/** Shows labelled values beside the pointer. Those that are null or empty are left out. */
export function withTip(element, title, ...entries) {
  const tip = document.getElementById('tip');
  element.addEventListener('pointermove', event => {
    const known = entries.filter(([, value]) => value != null && value !== '');
    tip.replaceChildren(
      html('strong', title),
      html('dl', known.map(([label, value]) => [html('dt', label), html('dd', value)])));
    tip.hidden = false;
    const above = event.clientY - tip.offsetHeight - 12;
    styled(tip, {
      left: `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`,
      top: `${above > 0 ? above : event.clientY + 16}px`,
    });
  });
  element.addEventListener('pointerleave', () => { tip.hidden = true; });
  return element;
}

/** Replaces the content of `parent`, and keeps its panes scrolled as they were. */
export function redraw(parent, ...children) {
  const panes = () => [...parent.querySelectorAll('.scroll')];
  const offsets = panes().map(pane => [pane.scrollLeft, pane.scrollTop]);
  parent.replaceChildren(...children.filter(Boolean));
  panes().forEach((pane, i) => offsets[i] && pane.scrollTo(...offsets[i]));
}
