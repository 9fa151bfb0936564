# frozen_string_literal: true

class Ractor
  # Where any Ractor can leave messages for the one that made it.
  class Port
    slots :port_owner, :port_number, :port_messages, :port_closed

    def self._allocate = Risc.instantiate(self)._open_for(Ractors.current)

    def send(message, move: false)
      _check_open
      _post(Sharing.shared?(message) ? message : Sharing.copy(message, move))
      self
    end
    alias << send

    def receive
      Ractors.current._mail._await_turn(nil) until _has_mail?
      @port_messages._shift
    end

    def close
      raise Error, "closing port by other ractors is not allowed" unless Risc.same?(@port_owner, Ractors.current)

      @port_closed = true
      @port_owner._mail._wake_every
      self
    end

    def closed? = @port_closed || @port_owner._ended? ? true : false
    def inspect = "#<Ractor::Port to:##{@port_owner._ractor_number} id:#{@port_number}>"

    def _open_for(owner)
      @port_owner = owner
      @port_number = (owner._port_count += 1) - 1
      @port_messages = []
      self
    end

    def _check_open = closed? ? raise(ClosedError, "The port was already closed") : nil

    def _post(message)
      @port_messages._push(message)
      @port_owner._mail._wake_every
    end

    def _has_mail?
      raise Error, "only allowed from the creator Ractor of this port" unless Risc.same?(@port_owner, Ractors.current)

      @port_messages._size > 0 || _check_open
    end
  end
end
