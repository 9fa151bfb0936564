module Loud
  def word = super.upcase
end

class Speaker
  def word = "hello"
  def aside = "psst"
  def gone = "here"
end

def listen(speaker)
  %i[word aside gone].size.times.map do |turn|
    case turn
    when 0 then speaker.word
    when 1 then speaker.aside
    else speaker.gone
    end
  rescue NoMethodError => e
    e.message
  end
end

speaker = Speaker.new
p listen(speaker)
{ prepend: Loud, private: :aside, remove_method: :gone }.each do |action, argument|
  Speaker.send(action, argument)
  p listen(speaker)
end
