# frozen_string_literal: true

module Parfait
  # What reflection says of the library's methods, where that follows from how CRuby happens to define them.
  module CoreSignatures
    # Each alias and then its original. CRuby defines every other second name as a method of its own.
    ALIASES = " Array#to_s inspect Array#append push Array#prepend unshift Hash#to_s inspect Struct#to_s inspect " \
              "Data#to_s inspect Set#to_s inspect Set#+ | Set#union | Set#difference - Set#intersection & " \
              "Set#< proper_subset? Set#> proper_superset? Set#<= subset? Set#>= superset? Set#<< add Set#eql? == " \
              "Set#=== include? Set#member? include? Set#map! collect! Set#filter! select! Set#length size " \
              "Proc#inspect to_s Fiber#inspect to_s Thread#inspect to_s Module#inspect to_s Float#inspect to_s " \
              "Integer#inspect to_s TrueClass#inspect to_s FalseClass#inspect to_s Float#magnitude abs " \
              "Integer#magnitude abs Numeric#conj conjugate Numeric#imag imaginary String#dedup -@ " \
              "Symbol#intern to_sym Symbol#id2name to_s Encoding#to_s name IO#to_i fileno Time#iso8601 xmlschema " \
              "Time.gm utc Time.mktime local Marshal.restore load Kernel#yield_self then " \
              "MatchData#deconstruct captures Ractor#to_s inspect Ractor#<< send Ractor.recv receive " \
              "Ractor::Port#<< send SignalException#signm message Enumerator::Lazy#force to_a " \
              "Thread::Queue#<< push Thread::Queue#enq push Thread::Queue#deq pop Thread::Queue#shift pop " \
              "Thread::Queue#size length Thread::SizedQueue#<< push Thread::SizedQueue#enq push "

    # Each method and then its parameters, where CRuby names them or counts otherwise than the library. "-" is any
    # number, and "," is none.
    PARAMETERS = " Array#fetch_values *indexes,&block Array#first n= Array#last n= Array#pack fmt,buffer: " \
                 "Array#sample n=,random: Array#shuffle random: Array#shuffle! random: " \
                 "Dir#initialize name,encoding: Dir.[] *args,base:,sort: Dir.open name,encoding:,&block " \
                 "Dir.glob pattern,_flags=,flags:,base:,sort: Enumerable#to_set *args,&block " \
                 "GC#garbage_collect full_mark:,immediate_mark:,immediate_sweep: GC.config hash= GC.stress= flag " \
                 "GC.start full_mark:,immediate_mark:,immediate_sweep: GC.stat hash_or_key= " \
                 "ObjectSpace#garbage_collect full_mark:,immediate_mark:,immediate_sweep: " \
                 "GC.measure_total_time= flag " \
                 "Hash#initialize ifnone=,capacity:,&block Integer#ceildiv other NilClass#rationalize eps= " \
                 "IO#read_nonblock len,buf=,exception: IO#readline sep=,limit=,chomp: " \
                 "IO#write_nonblock buf,exception: Kernel#Float arg,exception: Kernel#Integer arg,base=,exception: " \
                 "Kernel#clone freeze: Kernel#pp *objs Kernel#warn *msgs,uplevel:,category: " \
                 "Marshal.load source,proc=,freeze: String#unpack fmt,offset: String#unpack1 fmt,offset: " \
                 "Ractor#[] sym Ractor#[]= sym,val Ractor#monitor port Ractor#unmonitor port Ractor#send *,**,& " \
                 "Ractor.[] sym Ractor.[]= sym,val Ractor.make_shareable obj,copy: Ractor.new *args,name:,&block " \
                 "Ractor.select *ports Ractor.shareable? obj Ractor.shareable_lambda self: " \
                 "Ractor.shareable_proc self: Ractor.store_if_absent sym Ractor::Port#send obj,move: " \
                 "Thread::ConditionVariable#wait mutex,timeout= Thread::Mutex#sleep timeout= " \
                 "Thread::Queue#pop non_block=,timeout: Thread::SizedQueue#pop non_block=,timeout: " \
                 "Thread::SizedQueue#push object,non_block=,timeout: Time.at time,subsec=,unit=,in: Time.now in: " \
                 "Time#initialize year=,mon=,mday=,hour=,min=,sec=,zone=,in:,precision: Struct#select - " \
                 "Enumerator::Lazy#chunk - Enumerator::Lazy#chunk_while - Enumerator::Lazy#slice_when - " \
                 "Binding#clone , Method#clone , Proc#clone , UnboundMethod#clone , Struct#filter - "

    # In CRuby these classes have the method themselves. In the library they inherit it.
    OWNED = " Array.new String.new Class.allocate Array#freeze Hash#freeze String#freeze Binding#clone Binding#dup " \
            "Method#clone Method#dup Proc#clone Proc#dup UnboundMethod#clone UnboundMethod#dup " \
            "Exception#method_missing Exception#respond_to? Exception#respond_to_missing? Module#initialize_clone " \
            "Thread::SizedQueue#pop Thread::Mutex#initialize Thread::ConditionVariable#initialize Set.inherited "

    # Each class that Struct or Data makes has these as its own.
    RECORD_METHODS = %i[new [] members inspect keyword_init?].freeze

    def self.original_name(entry)
      word_after(ALIASES, entry, entry._home, entry._original_name)&.to_sym || entry._original_name
    end

    # The module that has the method in CRuby, for an entry that was found from `origin`.
    def self.owner(entry, origin)
      return entry._entry_owner if !entry._definition._in_library || entry._payload || entry._duplicated

      name = original_name(entry)
      Ancestry.each_ancestor(origin) do |mod|
        return mod if Risc.same?(mod, entry._entry_owner) || find(OWNED, entry, mod, name) || record_method?(entry, mod)
      end
      entry._entry_owner
    end

    def self.record_method?(entry, mod)
      record = mod._attached_object if mod._singleton
      Class === record && record._record_shape && RECORD_METHODS.include?(entry._entry_name)
    end

    # Nil for a method whose parameters follow from its arity.
    def self.parameters(entry, origin)
      return [%i[req _]] if Risc.same?(entry._definition, Risc.native(:Methods, :write_slot, 1))

      home = owner(entry, origin)
      home = entry._home if Risc.same?(home, entry._entry_owner)
      word_after(PARAMETERS, entry, home, original_name(entry))&.split(",")&.map { |text| parameter(text) }
    end

    def self.parameter(text)
      name = text.delete("*&=:")
      name = (name.empty? ? text : name).to_sym
      return [:rest] if text == "-"
      return [text == "**" ? :keyrest : :rest, name] if text.start_with?("*")
      return [:block, name] if text.start_with?("&")
      return [:key, name] if text.end_with?(":")

      [text.end_with?("=") ? :opt : :req, name]
    end

    def self.arity(entry, origin)
      kinds = parameters(entry, origin)&.map { |kind, _| kind } or return nil
      needed = kinds.count(:req)
      kinds.all?(:req) ? needed : -needed - 1
    end

    def self.word_after(list, entry, home, name)
      at = find(list, entry, home, name)
      at && list._part(at, list._find_byte(32, at) - at)
    end

    # The offset just after the method's name in a list, or nil.
    def self.find(list, entry, home, name)
      return nil unless entry._definition._in_library && entry._payload.nil?

      owner = home._singleton ? home._attached_object : home
      return nil unless Module === owner

      key = " #{owner._module_name}#{home._singleton ? "." : "#"}#{name._string} "
      (at = list._find_bytes(key, 0)) && (at + key._bytesize)
    end
  end
end
