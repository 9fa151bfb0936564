# frozen_string_literal: true

# Fills in reports with ERB: through a Binding, from a Hash, as a method, and inside a layout.
require "erb"
require "zlib"

REPORTS = Integer(ARGV[0] || 2500)
Reading = Struct.new(:place, :degrees)

class Report
  include ERB::Util

  TABLE = ERB.new(<<~HTML, trim_mode: "-")
    <h2><%= h title %></h2>
    <%- warm = 0 -%>
    <%- @readings.each_with_index do |reading, index| -%>
    <%-   warm += 1 if reading.degrees > limit -%>
    <tr><td><%= index + 1 %></td><td><a href="?q=<%= u reading.place %>"><%= h reading.place %></a></td>
    <td><%= format("%5.1f", reading.degrees) %><%# in Celsius %></td></tr>
    <%- end -%>
    <p><%= warm %> above <%= limit -1 %>, 100<%% of them checked.</p>
  HTML
  LAYOUT = ERB.new("<main><%= yield %></main><%= footer %>\n")
  ERB.new("<small>Report <%= @number %> of <%= REPORTS %></small>").def_method(self, "footer")

  def initialize(number)
    @number = number
    @readings = Array.new(10) { |index| Reading.new("Hall <#{index}> & yard", ((number * index) % 400) / 10.0) }
  end

  def title = "Day #{@number} \"readings\""
  def table(limit) = TABLE.result(binding)
  def within_layout = LAYOUT.result(binding)
end

SUBJECT = ERB.new("Subject: <%= name %> has <%= count %> <%= count == 1 ? 'report' : 'reports' %>\n")
checksum = 0
REPORTS.times do |number|
  report = Report.new(number)
  text = SUBJECT.result_with_hash(name: "Station", count: number) + report.within_layout { report.table(20) }
  puts text if number == 7
  checksum = Zlib.crc32(text, checksum)
end
puts "#{REPORTS} reports, checksum #{checksum}"
puts ERB.new("The checksum is <%= checksum.even? ? 'even' : 'odd' %>.").result
