# The library is written in the dialect of parfait/README.md, and implements the very methods that many cops advise
# calling. Correct automatically only with `rubocop -x`, which keeps to layout.
AllCops:
  TargetRubyVersion: 3.2
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - target/**/*
    # Compiler input, much of it odd on purpose.
    - compiler/**/*
    - tests/programs/**/*
    - tests/c/**/*
    - tests/workloads/**/*
    - tests/generator/**/*

# A method is as long as its one job, and a file is split by topic.
Metrics: { Enabled: false }
Style/Documentation: { Enabled: false }

Style/StringLiterals: { EnforcedStyle: double_quotes }
Style/StringLiteralsInInterpolation: { EnforcedStyle: double_quotes }
Style/HashSyntax: { EnforcedShorthandSyntax: either }
Style/FrozenStringLiteralComment: { Exclude: [examples/**/*] }
Style/FormatStringToken: { Exclude: [examples/c/*] } # The format is for C.
Style/ModuleFunction: { Enabled: false }
Style/SpecialGlobalVars: { EnforcedStyle: use_perl_names }
Naming/MethodParameterName: { MinNameLength: 1 }

# Ruby chose these names and signatures, and the library defines these classes and streams.
Lint/BooleanSymbol: { Enabled: false }
Lint/InheritException: { Enabled: false }
Lint/RescueException: { Enabled: false }
Lint/ReturnInVoidContext: { Enabled: false }
Lint/Void: { Exclude: [parfait/**/*] } # What `initialize` or a setter gives can be seen.
Naming/AccessorMethodName: { Enabled: false }
Naming/BinaryOperatorParameterName: { Enabled: false }
Naming/ConstantName: { Enabled: false }
Naming/MethodName: { Enabled: false }
Naming/PredicateName: { Enabled: false }
Style/GlobalStdStream: { Enabled: false }
Style/MissingRespondToMissing: { Enabled: false }
Style/MutableConstant: { Enabled: false }
Style/OptionalArguments: { Enabled: false }
Style/OptionalBooleanParameter: { Enabled: false }

# Instance variables are slots here, and `initialize` fills them itself.
Lint/MissingSuper: { Enabled: false }
Naming/MemoizedInstanceVariableName: { Enabled: false }
Style/TrivialAccessors: { Enabled: false }

# This advice would send a message where the library must not, or call a method on a raw word.
Lint/FloatComparison: { Enabled: false }
Style/CaseEquality: { Enabled: false }
Style/CaseLikeIf: { Enabled: false }
Style/EvenOdd: { Enabled: false }
Style/InverseMethods: { Enabled: false }
Style/NumericPredicate: { Enabled: false }
Style/RedundantConditional: { Enabled: false }
Style/RedundantInterpolation: { Enabled: false }
Style/SymbolProc: { Enabled: false }
Style/YodaCondition: { Enabled: false }
Style/ZeroLengthPredicate: { Enabled: false }

# This advice would allocate, or turn a loop or a `yield` into a call of a block.
Style/ExplicitBlockArgument: { Enabled: false }
Style/InfiniteLoop: { Enabled: false }
Style/MultipleComparison: { Enabled: false }

# It takes `elsif test then value` for a mistake.
Lint/ElseLayout: { Enabled: false }
