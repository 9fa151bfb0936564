inherit_from: ../../../.rubocop.yml

# The baseline is Ruby 3.1, and a case computes only to be timed.
AllCops: { TargetRubyVersion: 3.1 }
Lint/BinaryOperatorWithIdenticalOperands: { Enabled: false }
Lint/Void: { Enabled: false }
Security/MarshalLoad: { Enabled: false }

# The plain form is what programs write.
Style/FormatStringToken: { Enabled: false }
