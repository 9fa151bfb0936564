# frozen_string_literal: true

module Parfait
  # Users and groups, as the files in /etc list them.
  module Accounts
    def self.rows(file) = (System.contents(file) || "").split("\n").map { |line| line.split(":", -1) }
    def self.row(file, name) = rows(file).find { |fields| fields.first == name.b }

    def self.user_id(user) = id_of(user, "/etc/passwd", "user")
    def self.group_id(group) = id_of(group, "/etc/group", "group")

    def self.id_of(object, file, kind)
      name = Convert.try_str(object)
      return Convert.to_long(object) unless name

      (row(file, name) || raise(ArgumentError, "can't find #{kind} for #{name}"))[2].to_i
    end

    def self.groups_of(user)
      rows("/etc/group").select { |row| row[3]&.split(",")&.include?(user.b) }.map { |row| row[2].to_i }
    end

    def self.home_of(user)
      fields = row("/etc/passwd", user) or raise ArgumentError, "user #{user} doesn't exist"
      fields[5].force_encoding(Encoding.default_external)
    end

    def self.own_home
      home = Environment.get("HOME") || rows("/etc/passwd").find { |fields| fields[2] == Linux.uid.to_s }&.at(5)
      raise ArgumentError, "couldn't find HOME for uid '#{Linux.uid}'" unless home

      home.dup.force_encoding(Encoding.default_external)
    end

    def self.in_group?(group) = group == Linux.gid || group == Linux.egid || Linux.groups.include?(group)
  end
end
