# frozen_string_literal: true

# Rewrites the expectations in tests/cases/*.txt with what the Prism in CRuby 4.0 says.
#
# A case is a source, a line that starts with `#=>` and holds its tree or `error LINE`, and a blank
# line. To add one, write the source and a bare `#=>`, and run this.

require_relative "prism_tree"

Dir.glob(File.expand_path("../tests/cases/*.txt", __dir__)).each do |path|
  recorded = File.read(path, encoding: "UTF-8").split(/^#=>.*\n+/).map do |source|
    result = Prism.parse(source, version: "4.0")
    expected = result.success? ? PrismTree.new(result).to_s : "error #{result.errors.first.location.start_line}"
    "#{source}#=> #{expected.force_encoding(Encoding::UTF_8)}\n"
  end
  File.write(path, recorded.join("\n"))
end
