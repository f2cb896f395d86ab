// The content of a panel with too many spans to draw singly. Each row is cut into bins of equal time, and a bin has the
// share of each key, and last that of the critical path. A column of pixels shows those shares as heights.
import { bytesOf, clamp } from "./dom.js";
import { slicesOf } from "./slices.js";
import { channelsOf, colourOf } from "./theme.js";

const bytesPerPixel = 4;

export class BinShares {
  /** @param {Timeline} timeline @param {Panel} panel */
  constructor(timeline, panel) {
    this.bytes = bytesOf(panel.bins ?? "");
    this.binsPerRow = timeline.bins;
    this.rows = panel.rows.length;
    this.criticalChannel = timeline.keys.length;
    this.means = new Float32Array(timeline.keys.length + 1);
  }

  /**
   * Returns the mean shares of a row's bins from first up to end. The next call overwrites them.
   * @param {number} row
   * @param {number} first
   * @param {number} end
   */
  mean(row, first, end) {
    const channels = this.means.length;
    this.means.fill(0);
    for (let bin = first; bin < end; bin++) {
      const offset = (row * this.binsPerRow + bin) * channels;
      for (let channel = 0; channel < channels; channel++) {
        this.means[channel] += this.bytes[offset + channel] / 255 / (end - first);
      }
    }
    return this.means;
  }
}

/** @param {Timeline} timeline @param {Panel} panel @returns {Content} */
export function binContent(timeline, panel) {
  const bins = new BinShares(timeline, panel);
  const picture = document.createElement("canvas");
  return { draw: (frame) => drawBins(frame, timeline, bins, picture), itemsOf: slicesOf(timeline, panel, bins) };
}

/**
 * Paints the bins in view into a picture of at most a column per pixel, and stretches that over the frame.
 * @param {Frame} frame
 * @param {Timeline} timeline
 * @param {BinShares} bins
 * @param {HTMLCanvasElement} picture
 */
function drawBins(frame, timeline, bins, picture) {
  const first = Math.floor(frame.from * bins.binsPerRow);
  const end = Math.min(Math.ceil(frame.to * bins.binsPerRow), bins.binsPerRow);
  const binsPerColumn = Math.ceil((end - first) / frame.width);
  const columns = Math.ceil((end - first) / binsPerColumn);

  const painter = new BinPainter(frame, timeline, columns, bins.rows);
  const criticalByRow = new Array(bins.rows).fill(0);
  for (let column = 0; column < columns; column++) {
    const firstBin = first + column * binsPerColumn;
    for (let row = 0; row < bins.rows; row++) {
      const shares = bins.mean(row, firstBin, Math.min(firstBin + binsPerColumn, end));
      painter.stack(column, row, shares);
      criticalByRow[row] = shares[bins.criticalChannel];
    }
    painter.underline(column, criticalByRow);
  }

  picture.width = painter.image.width;
  picture.height = painter.image.height;
  picture.getContext("2d")?.putImageData(painter.image, 0, 0);

  const left = frame.x(first / bins.binsPerRow);
  const right = frame.x((first + columns * binsPerColumn) / bins.binsPerRow);
  frame.context.imageSmoothingEnabled = false;
  frame.context.drawImage(picture, left, frame.top, right - left, frame.rowHeight * bins.rows);
}

/** Sets single pixels, since a rectangle for each share would be far too slow. */
class BinPainter {
  /** @param {Frame} frame @param {Timeline} timeline @param {number} columns @param {number} rows */
  constructor(frame, timeline, columns, rows) {
    this.rowHeight = Math.round(frame.rowHeight);
    this.barHeight = Math.round(frame.barHeight);
    this.lineHeight = clamp(this.rowHeight - this.barHeight - 1, 1, Math.round(4 * uPlot.pxRatio));
    this.colours = timeline.keys.map((key) => channelsOf(colourOf(key.colour)));
    this.ink = channelsOf(colourOf("ink"));
    this.image = new ImageData(columns, this.rowHeight * rows);
  }

  /**
   * Stacks the colours from the bottom of a bar, and mixes those that share a pixel. What they leave stays transparent.
   * @param {number} column
   * @param {number} row
   * @param {Float32Array} shares
   */
  stack(column, row, shares) {
    const bottom = row * this.rowHeight + this.barHeight - 1;
    for (let level = 0; level < this.barHeight; level++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let cover = 0;
      let below = 0;
      for (let key = 0; key < this.colours.length; key++) {
        const above = below + this.barHeight * shares[key];
        const partOfPixel = Math.min(level + 1, above) - Math.max(level, below);
        below = above;
        if (partOfPixel <= 0) continue;

        red += partOfPixel * this.colours[key][0];
        green += partOfPixel * this.colours[key][1];
        blue += partOfPixel * this.colours[key][2];
        cover += partOfPixel;
      }
      if (cover > 0) this.setPixel(column, bottom - level, red / cover, green / cover, blue / cover, 255 * cover);
    }
  }

  /**
   * Draws the critical path under each row that has some of it, and strongest under the row with most.
   * @param {number} column
   * @param {number[]} shareByRow
   */
  underline(column, shareByRow) {
    const most = Math.max(...shareByRow);
    const [red, green, blue] = this.ink;
    for (const [row, share] of shareByRow.entries()) {
      if (share <= 0) continue;
      const top = row * this.rowHeight + Math.min(this.barHeight, this.rowHeight - this.lineHeight);
      for (let y = top; y < top + this.lineHeight; y++) this.setPixel(column, y, red, green, blue, (255 * share) / most);
    }
  }

  /** @param {number} x @param {number} y @param {number} red @param {number} green @param {number} blue @param {number} alpha */
  setPixel(x, y, red, green, blue, alpha) {
    const offset = bytesPerPixel * (y * this.image.width + x);
    const bytes = this.image.data;
    bytes[offset] = red;
    bytes[offset + 1] = green;
    bytes[offset + 2] = blue;
    bytes[offset + 3] = alpha;
  }
}
