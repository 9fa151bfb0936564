# frozen_string_literal: true

class Date
  # What a zone's name or number means.
  module Zones
    # By minutes east of Greenwich.
    NAMES = {
      -720 => "y idlw aoe", -660 => "x nt nut sst", -600 => "w hst hast ahst hawaiian ckt taht",
      -540 => "v akst yst hadt hdt alaskan gamt", -510 => "mart", -480 => "u pst akdt ydt pacific",
      -420 => "t mst pdt mountain", -360 => "s cst mdt galt east central",
      -300 => "r est cdt cist cot ect pet act eastern", -240 => "q edt ast fkt clt bot vet gyt atlantic",
      -180 => "p adt brt art clst uyt gft srt fkst pmst pyst rott", -150 => "nst",
      -120 => "o at wgt uyst brst fnt pmdt", -90 => "ndt", -60 => "n wgst azot cvt egt",
      0 => "ut utc gmt z wt wet azost egst greenwich", 60 => "a bst cet met mez mewt swt fwt wat west",
      120 => "b cest eet mest mesz fst sast cat wast", 180 => "c msk eat eest bt idt trt fet syot", 210 => "irst",
      240 => "d msd get kuyt azt mut ret sct samt", 270 => "aft irdt",
      300 => "e pkt tft aqtt azst mawt orat mvt tjt tmt uzt yekt", 330 => "ist", 345 => "npt",
      360 => "f iot qyzt vost btt kgt omst almt", 390 => "mmt cct", 420 => "g ict wib krat novt cxt davt hovt",
      480 => "h sgt hkt awst myt pht wita bnt irkt wadt china cast chot ulat",
      540 => "i jst kst wit pwt tlt yakt awdt tokyo korea", 570 => "acst",
      600 => "k gst aest pgt vlat chst chut ddut yapt", 630 => "acdt lhst",
      660 => "l aedt eadt nct sbt vut magt nft kost lhdt pont sakt sret",
      720 => "m nzst nzt idle fjt mht nrt tvt wft anat gilt nfdt pett wakt", 780 => "nzdt tot tkt fjst phot",
      840 => "lint tost"
    }.freeze

    def self.table = @table ||= NAMES.flat_map { |minutes, names| names.split.product([minutes * 60]) }.to_h

    # Seconds, or nil.
    def self.offset(zone)
      name = zone.downcase.split.join(" ")
      summer = name.sub!(/ (daylight time|dst)\z/, "")
      known = table[name.delete_suffix(" standard time")]
      return summer ? known + 3600 : known if known

      sign, rest = name.match(/\A(?:gmt|utc?)?([-+]?)(\d.*)/)&.captures
      seconds = rest && clock(rest)
      seconds && sign == "-" ? -seconds : seconds
    end

    def self.clock(text)
      return Calendar.exact(text.tr(",", ".").to_r * 3600) if text.match?(/\A\d+[.,]/)

      digits = text[/\A\d+/]
      fields = text.include?(":") ? text.split(":") : "#{"0" if digits.size.odd?}#{digits}".scan(/../)
      hours, minutes, seconds = fields.values_at(0, 1, 2).map(&:to_i)
      return nil if text.include?(":") && (hours > 23 || minutes > 59 || seconds > 59)

      (hours * 3600) + (minutes * 60) + seconds
    end

    def self.note(fields, zone) = zone ? fields.update(zone:, offset: offset(zone)) : fields
  end
  private_constant :Zones
end
