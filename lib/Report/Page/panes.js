// The source and the generated code, side by side. Pointing at a line lights up its counterparts.
/* exported Pane, placeOf */
/* global html, groupBy, tokenizeLines */
'use strict';

const LINE_HEIGHT = 18, HEADING_HEIGHT = 23;
/** No red stands beside a green, which would read as a diff. */
const HUES = [215, 275, 185, 245, 295];
/** Only the chunks of lines that come into view are laid out and coloured. */
const CHUNK_LINES = 100;
/** How long the pointer has to rest on a line before the other pane scrolls to its counterparts. */
const REST_MILLISECONDS = 400;

const placeOf = (origin) => (origin ? `${origin.line}:${origin.file}` : null);

class Pane {
  /** getMargin, if given, makes what stands between a line's number and its text. */
  constructor(element, files, getMargin) {
    this.element = element;
    this.lines = files.flatMap((file) => file.lines);
    this.byOrigin = groupBy(this.lines.filter((line) => line.origin), (line) => placeOf(line.origin));
    this.marked = {lit: [], picked: []};
    this.cursor = 0;
    this.watcher = new IntersectionObserver((entries) => {
      for (const {target, isIntersecting} of entries) if (isIntersecting) this.colour(target);
    }, {root: element, rootMargin: '100%'});
    element.hidden = !files.length;
    for (const file of files) element.append(html('div', {}, html('h2', {}, file.name), this.render(file, getMargin)));
    this.lines.forEach((line, index) => (line.element.index = index));
  }

  render(file, getMargin) {
    const chunks = [];
    for (let start = 0; start < file.lines.length; start += CHUNK_LINES) {
      const lines = file.lines.slice(start, start + CHUNK_LINES);
      lines.forEach((line, index) => {
        line.element = html('div', {'class': 'line', 'data-number': start + index + 1},
          getMargin && html('span', {class: 'margin'}, getMargin(line)), line.text);
        if (line.hint) line.element.dataset.hint = line.hint;
      });
      const chunk = html('div', {class: 'chunk', style: `height: ${lines.length * LINE_HEIGHT}px`},
        lines.map((line) => line.element));
      this.watcher.observe(Object.assign(chunk, {file, start}));
      chunks.push(chunk);
    }
    return chunks;
  }

  colour(chunk) {
    const {file, start} = chunk;
    this.watcher.unobserve(chunk);
    const tokenize = (lines) => tokenizeLines(lines.map((line) => line.text), file.language);
    // Assembly is long, and has no comment that runs from one chunk into the next.
    if (file.language !== 'vmips') file.tokens = file.tokens || tokenize(file.lines);
    const tokens = file.tokens ? file.tokens.slice(start) : tokenize(file.lines.slice(start, start + CHUNK_LINES));
    [...chunk.children].forEach((element, index) => {
      const pieces = tokens[index].map(([kind, text]) => (kind ? html('span', {class: `is-${kind}`}, text) : text));
      if (pieces.length) element.lastChild.replaceWith(html('span', {}, pieces));
    });
  }

  /**
   * Makes a line that is pointed at, clicked or reached by the arrow keys light up other. A click
   * or Enter also calls choose with it.
   */
  linkTo(other, choose) {
    const light = (line) => {
      this.mark('lit', [line]);
      other.mark('lit', other.linesFrom(line.origin));
    };
    const visit = (line, isChosen) => {
      if (isChosen) choose(line);
      this.cursor = line.element.index;
      light(line);
      other.revealNearest(other.marked.lit);
    };
    const listen = (type, act) => this.element.addEventListener(type, (event) => {
      const element = event.target.closest('.line');
      if (element && !event.target.closest('button')) act(this.lines[element.index]);
    });
    let timer = null;
    // Unlike pointerover, this does not fire when the keys scroll lines under a pointer at rest.
    listen('pointermove', (line) => {
      light(line);
      clearTimeout(timer);
      timer = setTimeout(() => other.revealNearest(other.marked.lit), REST_MILLISECONDS);
    });
    this.element.addEventListener('pointerleave', () => clearTimeout(timer));
    listen('click', (line) => visit(line, true));
    this.element.addEventListener('keydown', (event) => {
      const step = {Enter: 0, ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity}[event.key];
      if (step === undefined) return;
      event.preventDefault();
      const line = this.lines[Math.max(0, Math.min(this.lines.length - 1, this.cursor + step))];
      visit(line, step === 0);
      this.revealNearest([line]);
    });
  }

  linesFrom(origin) {
    return this.byOrigin.get(placeOf(origin)) || [];
  }

  mark(kind, lines) {
    for (const line of this.marked[kind]) line.element.classList.remove(kind);
    for (const line of lines) line.element.classList.add(kind);
    this.marked[kind] = lines;
  }

  /** Marks the lines of the selected loop. A source line and its code get the same tint. */
  pick(lines, firstLine) {
    for (const {element, origin} of lines)
      element.style.setProperty('--hue', HUES[origin ? Math.abs(origin.line - firstLine) % HUES.length : 0]);
    this.mark('picked', lines);
    this.mark('lit', []);
  }

  offsetOf(line) {
    const chunk = line.element.parentElement;
    return chunk.offsetTop + (line.element.index - chunk.firstChild.index) * LINE_HEIGHT - this.element.scrollTop;
  }

  scrollTo(line) {
    if (!line) return;
    this.cursor = line.element.index;
    this.element.scrollTop += this.offsetOf(line) - HEADING_HEIGHT - 2 * LINE_HEIGHT;
  }

  /** Scrolls no further than it takes to show one of lines. */
  revealNearest(lines) {
    const [top, bottom] = [2 * LINE_HEIGHT, this.element.clientHeight - 3 * LINE_HEIGHT];
    const moves = lines.map((line) => this.offsetOf(line)).map((at) => at - Math.max(top, Math.min(bottom, at)));
    this.element.scrollTop += moves.sort((a, b) => Math.abs(a) - Math.abs(b))[0] || 0;
  }
}
