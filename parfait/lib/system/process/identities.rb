# frozen_string_literal: true

module Parfait
  # The real, effective and saved user or group of this process. -1 leaves one as it is.
  module Identities
    def self.real(user) = user ? Linux.uid : Linux.gid
    def self.effective(user) = user ? Linux.euid : Linux.egid
    def self.id(user, object) = user ? Accounts.user_id(object) : Accounts.group_id(object)

    def self.set(user, *objects)
      ids = objects.map { |object| id(user, object) }
      System.check(user ? Linux.set_uids(*ids) : Linux.set_gids(*ids)) && nil
    end

    # As `setuid` does: the superuser gives up all three.
    def self.become(user, id) = Linux.euid == 0 ? set(user, id, id, id) : set(user, -1, id, -1)

    # As `setreuid` does: the saved one follows the effective one, unless that only goes back to the real one.
    def self.set_two(user, wanted_real, wanted)
      wanted_real = id(user, wanted_real)
      wanted = id(user, wanted)
      follows = wanted_real != -1 || (wanted != -1 && wanted != real(user))
      set(user, wanted_real, wanted, (follows && (wanted == -1 ? effective(user) : wanted)) || -1)
    end

    def self.exchange(user)
      before = real(user)
      set(user, effective(user), before, before) || before
    end

    def self.switch(user)
      before = effective(user)
      raise System.error(System::EPERM) if before == real(user) && (user ? @saved_user : @saved_group).nil?

      set(user, -1, before == real(user) ? (user && @saved_user) || @saved_group : real(user), -1)
      user ? @saved_user = before : @saved_group = before
      return before unless block_given?

      begin
        yield
      ensure
        set(user, -1, before, -1)
      end
    end

    def self.most_groups = @most_groups || Linux::MOST_GROUPS

    def self.most_groups=(count)
      raise ArgumentError, "maxgroups #{count} should be positive" if count <= 0

      @most_groups = [count, Linux::MOST_GROUPS].min
    end
  end
end

module Process
  module UID
    module_function

    def rid = Identities.real(true)
    def eid = Identities.effective(true)
    def from_name(name) = Identities.id(true, name)
    def change_privilege(id) = Identities.set(true, id, id, id) || id
    def grant_privilege(id) = Identities.set_two(true, -1, id) || id
    def re_exchange = Identities.exchange(true)
    def re_exchangeable? = true
    def sid_available? = true
    def switch(&) = Identities.switch(true, &)

    def self.eid=(id)
      grant_privilege(id)
    end
  end

  module GID
    module_function

    def rid = Identities.real(false)
    def eid = Identities.effective(false)
    def from_name(name) = Identities.id(false, name)
    def change_privilege(id) = Identities.set(false, id, id, id) || id
    def grant_privilege(id) = Identities.set_two(false, -1, id) || id
    def re_exchange = Identities.exchange(false)
    def re_exchangeable? = true
    def sid_available? = true
    def switch(&) = Identities.switch(false, &)

    def self.eid=(id)
      grant_privilege(id)
    end
  end

  module Sys
    module_function

    def getuid = Linux.uid
    def geteuid = Linux.euid
    def setuid(id) = Identities.become(true, id)
    def seteuid(id) = Identities.set(true, -1, id, -1)
    def setreuid(real, effective) = Identities.set_two(true, real, effective)
    def setresuid(real, effective, saved) = Identities.set(true, real, effective, saved)
    def getgid = Linux.gid
    def getegid = Linux.egid
    def setgid(id) = Identities.become(false, id)
    def setegid(id) = Identities.set(false, -1, id, -1)
    def setregid(real, effective) = Identities.set_two(false, real, effective)
    def setresgid(real, effective, saved) = Identities.set(false, real, effective, saved)
  end

  module_function

  def uid = Linux.uid
  def euid = Linux.euid
  def gid = Linux.gid
  def egid = Linux.egid
  def groups = Linux.groups
  def maxgroups = Identities.most_groups

  def uid=(id)
    Identities.set(true, id, -1, -1)
    id
  end

  def euid=(id)
    Identities.set(true, -1, id, -1)
    id
  end

  def gid=(id)
    Identities.set(false, id, -1, -1)
    id
  end

  def egid=(id)
    Identities.set(false, -1, id, -1)
    id
  end

  def maxgroups=(count)
    Identities.most_groups = System.int(count)
    Identities.most_groups
  end

  def groups=(groups)
    raise TypeError, "wrong argument type #{Convert.describe(groups)} (expected Array)" unless Array === groups
    raise ArgumentError, "too many groups, #{Identities.most_groups} max" if groups.size > Identities.most_groups

    System.check(Linux.set_groups(groups.map { |group| Accounts.group_id(group) }))
  end

  def initgroups(user, group)
    System.check(Linux.set_groups([Accounts.group_id(group)] | Accounts.groups_of(System.text(user))))
    Linux.groups
  end
end
