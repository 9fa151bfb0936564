# Dates cross the calendar's reform and are read from many spellings; decimals are exact and round as asked.
require "time"
require "bigdecimal"
require "bigdecimal/util"

day = Date.new(2024, 1, 31)
p day >> 1, day - Date.new(2000), Date.new(1582, 10, 4) + 1, Date.commercial(2020, -1, -1), Date.valid_date?(1900, 2, 29)
puts Date.new(1500, 2, 29).strftime("%A %F %j %G-W%V %Q"), day.jisx0301, (day..day + 2).map(&:wday).inspect
p DateTime.new(2001, 2, 3, 23, 5, 6.5r, "+09:00").new_offset(0).iso8601(1), Date.strptime("2001 04 6", "%Y %U %w")
["3rd Feb 2001", "Sat Aug 28 21:45:09 JST 1999", "19990523T235500.99+0900", "H11.05.23", "2001-W05-6", "5/23 1pm"].each do |text|
  p Date._parse(text).sort
end
p Time.parse("Feb 3 2001 4:05 PM EST"), Time.rfc2822("Sat, 03 Feb 2001 04:05:06 +0700").httpdate

price = BigDecimal("19.99")
p price * 3, price / 7, "0.1".to_d + 0.2.to_d == 0.3r, price.divmod(-3), price**-2, BigDecimal("2").sqrt(20)
p %i[up down half_up half_down half_even ceiling floor].map { |mode| BigDecimal("-2.5").round(0, mode).to_i }
p BigDecimal("1234567.891").to_s("3F"), BigMath.log(price, 25), BigMath.exp(price, 25), BigDecimal("x", exception: false)
