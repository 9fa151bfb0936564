# frozen_string_literal: true

# Renders order confirmations with Mustache: sections, partials, lambdas, escaping and a view class.
require "mustache"
require "zlib"

ORDERS = Integer(ARGV[0] || 6000)
PRODUCTS = ["Tea & biscuits", "Oak <table>", "Lamp", "\"Quiet\" fan", "Crème brûlée torch", "Rug"].freeze

class Confirmation < Mustache
  self.template = <<~HTML
    <h1>Order {{number}} for {{customer.name}}</h1>
    {{! Only members see a greeting. }}
    {{#customer.member}}<p>Welcome back, {{#loud}}friend{{/loud}}.</p>{{/customer.member}}
    {{^customer.member}}<p>Join us at {{{link}}}.</p>{{/customer.member}}
    <ul>
    {{#lines}}
      {{> line}}
    {{/lines}}
    </ul>
    {{=<% %>=}}
    <p>Total: <% total %></p>
  HTML

  attr_accessor :number, :customer, :lines

  def partial(_name) = "<li>{{count}} x {{product}} at {{price}}{{#tags}} [{{.}}]{{/tags}}</li>\n"
  def link = "<a href=\"/join?order=#{number}\">our shop</a>"
  def loud = :upcase.to_proc
  def total = format("%.2f", lines.sum { |line| line[:count] * line[:price] })
end

def lines_of(number)
  Array.new(1 + (number % 7)) do |index|
    { product: PRODUCTS[(number + index) % PRODUCTS.size], count: 1 + (index * number % 4),
      price: (number % 90) + 0.25, tags: %w[new sale gift].first((number + index) % 4) }
  end
end

puts Mustache.render("Hello, {{who}}! {{#items}}<{{.}}>{{/items}}", who: "R&D", items: [1, 2, 3])
view = Confirmation.new
checksum = 0
ORDERS.times do |number|
  view.number = number
  view.customer = { name: "Customer <#{number % 50}>", member: number.odd? }
  view.lines = lines_of(number)
  page = view.render
  puts page if number < 3
  checksum = Zlib.crc32(page, checksum)
end
puts "#{ORDERS} pages, checksum #{checksum}"

begin
  Mustache.render("{{#open}} never closed")
rescue Mustache::Parser::SyntaxError => e
  puts e.message
end
