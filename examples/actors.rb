# frozen_string_literal: true

# Each bank account is an actor: a Ractor that owns its balance and answers one message at a time. A ring of a thousand
# more passes a token round, to show how little one costs.
Warning[:experimental] = false

def account(name, opening)
  Ractor.new(opening, name:) do |balance|
    loop do
      case Ractor.receive
      in [:deposit, amount] then balance += amount
      in [:pay, amount, payee, reply]
        covered = amount <= balance
        balance -= amount if covered
        payee << [:deposit, amount] if covered
        reply << covered
      in :close then break balance
      end
    end
  end
end

accounts = [account("rent", 100), account("food", 40), account("savings", 0)]
reply = Ractor::Port.new
[[0, 1, 30], [1, 2, 90], [1, 2, 60], [2, 0, 5]].each do |from, to, amount|
  accounts[from] << [:pay, amount, accounts[to], reply]
  puts "#{accounts[from].name} pays #{accounts[to].name} #{amount}: #{reply.receive ? "done" : "refused"}"
end
accounts.each { |actor| puts "#{actor.name} closes with #{actor.send(:close).value}" }

first = 1000.times.inject(Ractor.current) do |following, _|
  Ractor.new(following) { |neighbour| neighbour << (Ractor.receive + 1) }
end
first << 0
puts "the token passed #{Ractor.receive} actors"
