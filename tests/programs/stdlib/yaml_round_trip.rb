# YAML is read with its scalars, anchors and errors, and written as Psych lays it out.
require "yaml"

source = <<~YAML
  defaults: &defaults
    port: 0x1f90   # a comment
    ratio: 1.5e+3
    flags: [yes, Off, ~, "no", {a: 1}]
  site:
    <<: *defaults
    hosts:
    - name: größe
      since: 2001-02-03
    - - nested
      - 'it''s
        folded'
    script: |
      one
        two
    note: >-
      long
      line

      next
YAML
data = YAML.safe_load(source, aliases: true, permitted_classes: [Date])
p data
puts data.to_yaml

Point = Struct.new(:x, :y)
objects = [Point.new(1, :a), 1..2, "", "12:30", "a: b", "\e", "word " * 20, Time.utc(2001, 2, 3), { [1] => nil }]
puts objects.to_yaml
p YAML.unsafe_load(objects.to_yaml) == objects, YAML.load_stream("1\n--- 2"), YAML.load("a: b", symbolize_names: true)

[source, "--- !ruby/struct:Point {}", "a: b: c", "- a\nb: 1", "[1, 2", "a: 1\nb", "a:\n\t- b"].each do |bad|
  YAML.load(bad)
rescue Psych::Exception => e
  p e
end
