# frozen_string_literal: true

# Draws a poster with ChunkyPNG, and encodes, decodes, scales and blends it.
require "chunky_png"

SIDE = Integer(ARGV[0] || 200)
Color = ChunkyPNG::Color

def describe(name, image) = puts("#{name}: #{image.width}x#{image.height}, #{Zlib.crc32(image.to_rgba_stream)}")

poster = ChunkyPNG::Image.new(SIDE, SIDE, Color::WHITE)
SIDE.times do |y|
  SIDE.times { |x| poster[x, y] = Color.rgba(x * 255 / SIDE, y * 255 / SIDE, (x ^ y) & 255, 255 - ((x + y) % 64)) }
end
12.times do |index|
  poster.line(0, index * SIDE / 12, SIDE - 1, SIDE - 1 - (index * SIDE / 12), Color.from_hsv(index * 30, 1, 1))
  poster.circle(SIDE / 2, SIDE / 2, 1 + (index * SIDE / 26), Color::BLACK, Color.rgba(index * 20, 40, 200, 24))
end
poster.polygon([2, 2, SIDE / 2, 5, 5, SIDE / 2], Color.from_hex("#102030"), Color.html_color("teal @ 0.5"))
poster.metadata["Title"] = "A poster"
describe("drawn", poster)

[ChunkyPNG::FILTER_SUB, ChunkyPNG::FILTER_AVERAGE, ChunkyPNG::FILTER_PAETH].each do |filtering|
  blob = poster.to_blob(filtering:, interlace: filtering == ChunkyPNG::FILTER_SUB)
  copy = ChunkyPNG::Image.from_blob(blob)
  puts "filter #{filtering}: #{blob.bytesize} bytes, same: #{copy == poster}, #{copy.metadata["Title"]}"
end

small = poster.resample_bilinear(SIDE / 2, SIDE / 2)
describe("scaled", small)
describe("blended", poster.compose(small.rotate_right.flip_vertically, SIDE / 4, SIDE / 4))
grey = ChunkyPNG::Image.from_blob(small.grayscale.to_blob)
describe("grey", grey)
puts "#{grey.palette.size} shades, the first #{Color.to_hex(grey[0, 0])}"

begin
  ChunkyPNG::Image.from_blob("not a picture")
rescue ChunkyPNG::SignatureMismatch => e
  puts e.class
end
