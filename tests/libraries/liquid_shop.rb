# frozen_string_literal: true

# Parses and renders the pages of a shop with Liquid: tags, filters, a drop and errors.
require "liquid"
require "zlib"

PAGES = Integer(ARGV[0] || 400)
NAMES = ["Green tea", "Oak <table>", "Desk lamp", "Quiet fan", "Wool rug", "Café chair", "Tall shelf"].freeze

PAGE = <<~LIQUID
  {% comment %}One shelf of the shop.{% endcomment %}
  <h1>{{ shelf.title | upcase | escape }}</h1>
  {%- assign cheap = products | where: "sale", true | map: "name" | uniq | sort %}
  {% capture summary %}{{ cheap | size }} on sale: {{ cheap | join: ", " | truncate: 40 }}{% endcapture -%}
  <p>{{ summary | default: "nothing" }}</p>
  {% for product in products limit: 12 -%}
    <li class="{% cycle 'odd', 'even' %}">{{ forloop.index }}. {{ product.name | escape | append: "!" }}
    {%- if product.price > 50 and product.sale %} bargain{% elsif product.price < 10 %} small{% endif %}
    {%- case product.stock %}{% when 0 %} gone{% when 1, 2 %} hurry{% else %} {{ product.stock }} left{% endcase %}
    {{- product.price | times: 1.2 | round: 2 | prepend: " " | money }}</li>
  {% endfor -%}
  {% unless shelf.number == 0 %}<a href="?q={{ shelf.title | url_encode }}">back</a>{% endunless %}
  {{ "2024-02-29" | date: "%d %b %Y" }} {{ "a,b,c" | split: "," | reverse | first }} {% raw %}{{ raw }}{% endraw %}
LIQUID

module Prices
  def money(text) = "#{text} EUR"
end

class Shelf < Liquid::Drop
  attr_reader :number

  def initialize(number)
    super()
    @number = number
  end

  def title = "Shelf #{number} & more"
end

def products_of(number)
  Array.new(14) do |index|
    { "name" => NAMES[(number + index) % NAMES.size], "price" => ((number * 13) + (index * 17)) % 90,
      "stock" => (number + index) % 5, "sale" => ((number + index) % 3).zero? }
  end
end

Liquid::Template.register_filter(Prices)
template = nil
checksum = 0
PAGES.times do |number|
  template = Liquid::Template.parse(PAGE, error_mode: :strict) if (number % 4).zero?
  page = template.render!("shelf" => Shelf.new(number), "products" => products_of(number))
  puts page if number == 1
  checksum = Zlib.crc32(page, checksum)
end
puts "#{PAGES} pages, checksum #{checksum}"

puts Liquid::Template.parse("{{ 1 | divided_by: 0 }}").render
begin
  Liquid::Template.parse("{% if open %}")
rescue Liquid::SyntaxError => e
  puts e.message
end
