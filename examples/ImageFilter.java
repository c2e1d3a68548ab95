import dev.baton.Parallel;
import dev.baton.Partitioner;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.ImageIO;

/**
 * Blurs an image: {@code ImageFilter IN OUT.png}. Without arguments it blurs a picture of the
 * Mandelbrot set, and writes nothing.
 */
public final class ImageFilter {
  /** Repeating a 3 by 3 average approaches a Gaussian blur. */
  private static final int PASSES = 6;

  @SuppressWarnings("ArrayRecordComponent") // Images are never compared as records.
  private record Image(int width, int height, int[] pixels) {
    Image(int width, int height) {
      this(width, height, new int[width * height]);
    }
  }

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 0 && arguments.length != 2) {
      System.err.println("Usage: ImageFilter [IN OUT.png]");
      System.exit(2);
    }
    Image original = arguments.length == 0 ? mandelbrot(900, 600) : read(new File(arguments[0]));

    Image blurred = original;
    Partitioner affinity = Partitioner.affinity();
    for (int pass = 0; pass < PASSES; pass++) {
      Image source = blurred;
      Image target = new Image(source.width, source.height);
      Parallel.forRange(0, source.height, affinity, row -> blurRow(source, target, row));
      blurred = target;
    }

    if (!Arrays.equals(blurred.pixels, blurSerially(original).pixels)) {
      throw new AssertionError("The parallel and the serial blur differ");
    }
    System.out.printf(
        "%d x %d pixels; mean step between neighbours %.3f before, %.3f after%n",
        original.width, original.height, roughness(original.pixels), roughness(blurred.pixels));
    if (arguments.length == 2) {
      write(blurred, new File(arguments[1]));
    }
  }

  private static void blurRow(Image source, Image target, int row) {
    for (int column = 0; column < source.width; column++) {
      // Colours are weighted by their opacity, so that invisible ones do not bleed in.
      int alpha = 0;
      int red = 0;
      int green = 0;
      int blue = 0;
      for (int neighbour = 0; neighbour < 9; neighbour++) {
        int y = Math.max(0, Math.min(source.height - 1, row + neighbour / 3 - 1));
        int x = Math.max(0, Math.min(source.width - 1, column + neighbour % 3 - 1));
        int pixel = source.pixels[y * source.width + x];
        int opacity = pixel >>> 24;
        alpha += opacity;
        red += opacity * (pixel >> 16 & 0xFF);
        green += opacity * (pixel >> 8 & 0xFF);
        blue += opacity * (pixel & 0xFF);
      }
      target.pixels[row * source.width + column] =
          mean(alpha, 9) << 24
              | mean(red, alpha) << 16
              | mean(green, alpha) << 8
              | mean(blue, alpha);
    }
  }

  private static int mean(int sum, int weight) {
    return weight == 0 ? 0 : (sum + weight / 2) / weight;
  }

  private static Image blurSerially(Image original) {
    Image source = original;
    for (int pass = 0; pass < PASSES; pass++) {
      Image target = new Image(source.width, source.height);
      for (int row = 0; row < source.height; row++) {
        blurRow(source, target, row);
      }
      source = target;
    }
    return source;
  }

  private static double roughness(int[] pixels) {
    long steps = Parallel.reduceLong(1, pixels.length, 0, index -> step(pixels, index), Long::sum);
    return (double) steps / pixels.length;
  }

  private static int step(int[] pixels, int index) {
    return Math.abs((pixels[index] & 0xFF) - (pixels[index - 1] & 0xFF));
  }

  /** Points inside the set cost a hundred times more than the rest, which the loop evens out. */
  private static Image mandelbrot(int width, int height) {
    Image image = new Image(width, height);
    int[] pixels = image.pixels;
    Parallel.forRange(0, pixels.length, index -> pixels[index] = shade(index, width, height));
    return image;
  }

  private static int shade(int index, int width, int height) {
    double real = 3.0 * (index % width) / width - 2;
    int row = index / width;
    double imaginary = 2.0 * row / height - 1;
    int steps = 0;
    for (double x = 0, y = 0; steps < 255 && x * x + y * y < 4; steps++) {
      double nextX = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = nextX;
    }
    return 0xFF000000 | steps * 0x010101;
  }

  private static Image read(File file) throws IOException {
    BufferedImage image = ImageIO.read(file);
    if (image == null) {
      throw new IOException(file + " is not a PNG, JPEG, GIF, BMP or TIFF image");
    }
    int width = image.getWidth();
    int height = image.getHeight();
    return new Image(width, height, image.getRGB(0, 0, width, height, null, 0, width));
  }

  private static void write(Image image, File file) throws IOException {
    BufferedImage output =
        new BufferedImage(image.width, image.height, BufferedImage.TYPE_INT_ARGB);
    output.setRGB(0, 0, image.width, image.height, image.pixels, 0, image.width);
    ImageIO.write(output, "png", file);
  }
}
