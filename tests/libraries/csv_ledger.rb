# frozen_string_literal: true

# Writes a ledger with CSV, and reads it back with headers, converters and tables.
require "csv"
require "zlib"

ROWS = Integer(ARGV[0] || 12_000)
PAYEES = ["Baker", "Smith, Jones & Co", "The \"Corner\" shop", "Zoë's\ncafé", "", nil].freeze

text = CSV.generate(headers: %w[Id Payee Amount Account Note], write_headers: true) do |csv|
  ROWS.times do |id|
    csv << [id, PAYEES[id % PAYEES.size], ((id * 37) % 1000) / 4.0, "A#{id % 9}", "entry #{id} of the year"]
  end
end
puts text.lines.first(8), "checksum #{Zlib.crc32(text)}"

table = CSV.parse(text, headers: true, header_converters: :symbol, converters: :numeric)
totals = table.group_by { |row| row[:account] }.transform_values { |rows| rows.sum { |row| row[:amount] } }
p table.headers, table[3].fields, totals.sort
puts "#{table[:payee].compact.sum(&:size)} letters"

tabbed = CSV.new(text).map { |row| row.to_csv(col_sep: "\t") }.join
puts "tabbed: #{Zlib.crc32(tabbed)}"
p "a;'b;c';;d".parse_csv(col_sep: ";", quote_char: "'")

begin
  CSV.parse("one,two\nthree,\"four\n")
rescue CSV::MalformedCSVError => e
  puts e.message
end
