# frozen_string_literal: true

# Compares solder's parser with the Prism in CRuby 4.0.
#
#   ruby compare_with_prism.rb PATH...
#
# A PATH is a file, or a folder whose .rb files are all read. Two trees agree if they print the
# same, byte offsets included. Two errors agree if ours is on a line that one of Prism's covers.

require_relative "prism_tree"

# Runs both parsers on a source.
class Comparison
  # Prism's Ruby interface does not give the magic comments as CRuby applies them.
  MAGIC_COMMENTS = /\A\(program\K( \((frozen_string_literal|encoding) [^)]*\))*/n

  def initialize
    manifest = File.expand_path("../Cargo.toml", __dir__)
    @solder = IO.popen(["cargo", "run", "--quiet", "--manifest-path", manifest, "--example", "trees"], "r+b")
  end

  # Gives a verdict and, for a disagreement, its description.
  def check(source)
    @solder.write("#{source.bytesize}\n", source)
    ours = @solder.readline(chomp: true).sub(MAGIC_COMMENTS, "")
    result = Prism.parse(source.dup.force_encoding(Encoding::UTF_8), version: "4.0")
    line = ours[/\Aerror (\d+)/n, 1]&.to_i
    return check_error(result.errors, ours, line) if result.failure?
    return [:only_prism_accepts, ours] if line

    theirs = PrismTree.new(result).to_s.b
    ours == theirs ? [:same_tree] : [:different_tree, difference(ours, theirs)]
  end

  private

  def check_error(errors, ours, line)
    theirs = "line #{errors.first.location.start_line}: #{errors.first.message}".b
    return [:only_solder_accepts, theirs] unless line
    return [:same_error] if errors.any? { line.between?(it.location.start_line, it.location.end_line) }

    [:error_on_another_line, "#{ours}\n  prism: #{theirs}"]
  end

  def difference(ours, theirs)
    start = [(0..).find { ours.getbyte(it) != theirs.getbyte(it) } - 70, 0].max
    "solder: #{ours[start, 170]}\n  prism:  #{theirs[start, 170]}"
  end
end

if $0 == __FILE__
  abort "usage: ruby #{$0} PATH..." if ARGV.empty?
  files = ARGV.flat_map do |path|
    File.directory?(path) ? Dir.glob("**/*.rb", base: path).map { File.join(path, it) } : path
  end
  comparison = Comparison.new
  verdicts = files.select { File.file?(it) }.map do |file|
    verdict, description = comparison.check(File.binread(file))
    puts "#{file}: #{verdict}", "  #{description}" if description
    verdict
  end
  puts "#{verdicts.size} files: #{verdicts.tally.map { |verdict, count| "#{count} #{verdict}" }.join(", ")}"
  exit((verdicts - %i[same_tree same_error]).empty?)
end
