// Draws the timing of vector code: its convoys, its rate, and where a run spent its cycles.
/* exported drawConvoys, drawRate, drawShares */
/* global svg, formatNumber, formatShare, groupBy, sumOf, colour, measure, canvas, label, box, stroke, arrow, ticks,
   bottomAxis, legend */
'use strict';

const DASHED = {'stroke-dasharray': '3 3'};
const BAR_PARTS = [
  {text: 'start-up', tone: 'rule', from: 'start', to: 'first'},
  {text: 'results', tone: 'accent', from: 'first', to: 'stall'},
  {text: 'stalled', tone: 'bad', from: 'stall', to: 'end'},
];

/** Gives each bar a row of its unit, with more rows where the machine has more such units. */
function assignRows(bars) {
  const rows = [];
  for (const [unit, group] of groupBy(bars, (bar) => bar.unit)) {
    const first = rows.length;
    for (const members of groupBy(group, (bar) => bar.convoy).values()) {
      members.forEach((bar, copy) => {
        bar.row = first + copy;
        rows[bar.row] = unit;
      });
    }
  }
  return rows;
}

function drawConvoys(region, onPoint) {
  const LEFT = 80, TOP = 24, ROW = 32, BAR = 20;
  const bars = region.timeline.map((bar) => ({...bar}));
  const rows = assignRows(bars);
  const end = Math.max(1, ...bars.map((bar) => bar.end));
  const width = Math.max(440, 92 * region.chimes);
  const x = (cycle) => LEFT + (cycle / end) * width;
  const y = (row) => TOP + row * ROW;
  const bottom = y(rows.length);

  const convoys = [...groupBy(bars, (bar) => bar.convoy)].map(([index, members]) => {
    const [start, stop] = [Math.min(...members.map((bar) => x(bar.start))), Math.max(...members.map((bar) => x(bar.end)))];
    return [
      stroke(`M${start} 6V${bottom}`, 'faint', DASHED),
      label(start + 4, 12, `${stop - start > 64 ? 'convoy ' : ''}${index + 1}`, 'start', 'faint', {'font-size': 11}),
    ];
  });
  const boxes = bars.map((bar) => {
    // A name that is longer than its bar is squeezed into it.
    const length = Math.min(measure(bar.name, 10), x(bar.end) - x(bar.first) - 6);
    return svg('g', {class: 'bar', onpointerenter: () => onPoint(bar.code)},
      svg('title', {}, `${bar.name}: starts at ${bar.start}, first result at ${bar.first}, ends at ${bar.end}`),
      BAR_PARTS.map(({tone, from, to}) => box(x(bar[from]), y(bar.row), x(bar[to]) - x(bar[from]), BAR, tone)),
      length >= measure(bar.name, 10) / 2 && label(x(bar.first) + 3, y(bar.row) + BAR / 2, bar.name, 'start', 'paper',
        {'font-size': 10, 'textLength': length, 'lengthAdjust': 'spacingAndGlyphs'}));
  });
  const chains = bars.flatMap((bar) => bar.chained_to.map((index) => {
    const source = bars[index];
    const [from, to] = source.row < bar.row ? [BAR, 0] : [0, BAR];
    return arrow(`M${x(source.first)} ${y(source.row) + from}L${x(bar.start)} ${y(bar.row) + to}`, 'ink', {class: 'chain'});
  }));
  const units = rows.map((unit, row) => [
    label(LEFT - 8, y(row) + BAR / 2, unit, 'end'),
    label(x(end) + 46, y(row) + BAR / 2, formatNumber(sumOf(bars, (bar) => (bar.row === row ? bar.end - bar.first : 0))), 'end'),
  ]);
  const key = legend(LEFT, bottom + 48, [
    ...BAR_PARTS.map(({text, tone}) => [text, (left) => box(left, bottom + 42, 16, 12, tone)]),
    ['chaining', (left) => arrow(`M${left} ${bottom + 48}h16`, 'ink')],
  ]);
  return canvas(x(end) + 56, bottom + 62, 'Units against cycles', convoys, units, chains, boxes,
    label(x(end) + 46, 12, 'busy', 'end', 'faint', {'font-size': 11}), bottomAxis(x, end, bottom, 'cycles'), key.parts);
}

/** Without floating-point arithmetic, the rate is in elements. */
function drawRate(region) {
  const LEFT = 48, TOP = 30, WIDTH = 270, HEIGHT = 112;
  const work = (region.flops || 1) * region.clock_mhz;
  const rates = region.t_n_by_length.map(([length, cycles]) => [length, (length * work) / cycles]);
  const peak = region.r_inf_mflops || Math.max(...rates.map(([, rate]) => rate));
  const longest = rates[rates.length - 1][0];
  const x = (length) => LEFT + (length / longest) * WIDTH;
  const y = (rate) => TOP + HEIGHT * (1 - rate / peak);
  return canvas(LEFT + WIDTH + 20, TOP + HEIGHT + 40, 'Rate against vector length',
    stroke(`M${LEFT} ${TOP}v${HEIGHT}`, 'faint'),
    ticks(peak).map((tick) => label(LEFT - 6, y(tick), formatNumber(tick), 'end', 'faint')),
    label(8, 13, region.flops ? 'MFLOPS' : 'elements/µs', 'start', 'faint'),
    stroke(`M${LEFT} ${y(peak)}h${WIDTH}`, 'faint', DASHED),
    label(LEFT + WIDTH, y(peak) - 11, `R∞ = ${formatNumber(peak)}`, 'end'),
    region.n_half <= longest && [
      stroke(`M${LEFT} ${y(peak / 2)}H${x(region.n_half)}V${y(0)}`, 'faint', DASHED),
      label(x(region.n_half) + 6, y(peak / 4), `N½ = ${region.n_half}`),
    ],
    stroke(`M${rates.map(([length, rate]) => `${x(length).toFixed(1)} ${y(rate).toFixed(1)}`).join('L')}`, 'accent',
      {'stroke-width': 2}),
    bottomAxis(x, longest, y(0), 'vector length', [0, 1, 2, 3, 4].map((strips) => (strips * longest) / 4)));
}

/** A bar for each [name, share of 1], the largest first. */
function drawShares(name, shares) {
  const LEFT = 84, WIDTH = 120, ROW = 20;
  const rows = shares.filter(([, share]) => share > 0).sort((a, b) => b[1] - a[1]);
  return canvas(LEFT + WIDTH + 50, rows.length * ROW + 14, name, rows.map(([text, share], row) => {
    const y = 17 + row * ROW;
    return [
      label(LEFT - 8, y, text, 'end'),
      box(LEFT, y - 6, WIDTH, 12, 'panel', {stroke: colour('rule')}),
      box(LEFT, y - 6, WIDTH * share, 12, 'accent'),
      label(LEFT + WIDTH + 42, y, formatShare(share), 'end'),
    ];
  }));
}
