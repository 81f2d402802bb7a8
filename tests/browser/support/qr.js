import jsQR from "jsqr";

/** Reads a QR code off the screen's own picture of it. */
export async function scan(picture) {
  const size = 300;
  const pixels = await picture.evaluate((svg, size) => {
    const canvas = new OffscreenCanvas(size, size).getContext("2d");
    const { x, y, width } = svg.viewBox.baseVal;
    canvas.fillStyle = getComputedStyle(svg).backgroundColor;
    canvas.fillRect(0, 0, size, size);
    canvas.scale(size / width, size / width);
    canvas.translate(-x, -y);
    canvas.fillStyle = getComputedStyle(svg).fill;
    canvas.fill(new Path2D(svg.firstChild.getAttribute("d")));
    return [...canvas.getImageData(0, 0, size, size).data];
  }, size);
  return jsQR(Uint8ClampedArray.from(pixels), size, size)?.data;
}
