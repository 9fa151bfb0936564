# Differentiates a formula symbolically, by pattern matching, and evaluates the result exactly.
def derive(formula)
  case formula
  in Integer then 0
  in :x then 1
  in [:+, a, b] then simplify([:+, derive(a), derive(b)])
  in [:*, a, b] then simplify([:+, simplify([:*, derive(a), b]), simplify([:*, a, derive(b)])])
  in [:**, a, Integer => n] then simplify([:*, simplify([:*, n, derive(a)]), simplify([:**, a, n - 1])])
  end
end

def simplify(formula)
  case formula
  in [operator, Integer => a, Integer => b] then a.send(operator, b)
  in [:*, 0, _] | [:*, _, 0] then 0
  in [:+, 0, _] | [:*, 1, _] then formula[2]
  in [:+, _, 0] | [:* | :**, _, 1] then formula[1]
  else formula
  end
end

def show(formula) = formula.is_a?(Array) ? "(#{show(formula[1])} #{formula[0]} #{show(formula[2])})" : formula.to_s

def evaluate(formula, x)
  case formula
  in [operator, a, b] then evaluate(a, x).send(operator, evaluate(b, x))
  in :x then x
  else formula
  end
end

formula = [:+, [:**, [:+, [:*, 3, :x], 1], 20], [:**, :x, 2]]
%w[f f' f''].each do |name|
  puts "#{name}(x) = #{show(formula)}", "#{name}(100) = #{evaluate(formula, 100)}"
  formula = derive(formula)
end
