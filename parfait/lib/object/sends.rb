# frozen_string_literal: true

module Parfait
  # Calls whose name or `self` is chosen at run time, and what happens when there is no such method.
  module Sends
    def self.by_name(receiver, name, style, arguments, keywords, block)
      raise ArgumentError, "no method name given" if Risc.unset?(name)

      Dispatch.send_spread(receiver, Selector.find(Convert.to_name(name), style), block, arguments, keywords)
    end

    # What optimised code does in place of `send` and `public_send`, before it sends.
    def self.function_selector(name) = Selector.find(Convert.to_name(name), :function)

    def self.public_selector(name)
      selector = Selector.find(Convert.to_name(name), :public)
      Dispatch.note_sender(nil)
      selector
    end

    # `__send__` with a splat would hide the name among the arguments, and so make the linker keep every method.
    # The callee may keep the Array and the Hash.
    def self.spread(receiver, name, arguments, keywords = nil, &block)
      Dispatch.send_spread(receiver, Selector.find(name, :function), block, arguments, keywords)
    end

    # Runs a block with another `self`. Its `def`s go to `definee`, or if that is nil to the singleton class.
    def self.evaluate(block, definee, object, arguments, keywords)
      moved = Procs.rescoped(block, Scope.evaluating(block._scope, definee, object))
      Dispatch.call_spread(moved, object, nil, arguments, keywords)
    end

    def self.refuse_indirect(name)
      raise NotImplementedError, "'#{name}' depends on its caller, so a compiled program must call it directly"
    end

    # Whether `respond_to_missing?` says that there is such a method.
    def self.claims?(object, name, include_private)
      return false if Objects.stock?(object, :respond_to_missing?) || !Objects.responds?(object, :respond_to_missing?)

      object.respond_to_missing?(name, include_private) ? true : false
    end

    def self.missing_error(receiver, name, arguments)
      reason = Dispatch.missing_reason
      Dispatch.missing_reason = nil
      lacking = Missing.error(receiver, name) unless Methods.lookup(Objects.lookup_class(receiver), name)
      return lacking if lacking

      whom = Descriptions.receiver(receiver)
      if reason == :bare
        message = "undefined local variable or method '#{name}' for #{whom}"
        return Risc.instantiate(NameError)._about(message, name, receiver)
      end

      message = case reason
                when :private, :protected then "#{reason} method '#{name}' called for #{whom}"
                when :super then "super: no superclass method '#{name}' for #{whom}"
                else "undefined method '#{name}' for #{whom}"
                end
      error = Risc.instantiate(NoMethodError)
      error._missing_arguments = arguments
      error._private_call = reason == :function
      error._about(message, name, receiver)
    end
  end
end
