import jsQR from "jsqr";

/** Reads a QR code off a screenshot of it, as a camera would. */
export async function scan(picture) {
  const size = 400;
  const screenshot = [...(await picture.screenshot())];
  const pixels = await picture.evaluate(
    async (_, [screenshot, size]) => {
      const canvas = new OffscreenCanvas(size, size).getContext("2d");
      canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(screenshot)])), 0, 0, size, size);
      // As text, since a list of so many numbers is slow to hand over.
      return canvas.getImageData(0, 0, size, size).data.join();
    },
    [screenshot, size],
  );
  // Unlike jsQR, a camera cannot tell black from dark grey.
  const blackAndWhite = Uint8ClampedArray.from(pixels.split(","), (level) => (level < 128 ? 0 : 255));
  return jsQR(blackAndWhite, size, size, { inversionAttempts: "dontInvert" })?.data;
}
