# Much of Ruby, each part run often enough for JRuby to compile it and for the VM to compile that.
%w[bigdecimal date digest erb java json set stringio strscan tmpdir yaml zlib].each { require _1 }

ROUNDS = 300
$parts = 0

# Prints the last round's result, and a checksum of them all.
def part(name, rounds = ROUNDS)
  results = Array.new(rounds) { |round| yield(round).inspect }
  puts "#{name}: #{results.last} #{Zlib.crc32(results.join)}"
  $parts += 1
end

def fibonacci(n) = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)

part('numbers') do |n|
  [fibonacci(15 + n % 5), (1..n).inject(1, :*) % (2**89 - 1), 3.pow(n, 10**20 + 39), -n.divmod(7)[1],
   (1..20).sum { Rational(n, _1) }, Complex(n, 1) * 2i, Math.sqrt(n).round(9), Integer.sqrt(10**40 + n),
   (BigDecimal(n.to_s) / 7).round(12).to_s, (2**62 + n) * 4 >> 3]
end

part('strings') do |n|
  text = "Grüße, 世界 number #{n}! " * 2
  [text.upcase.reverse[0, 12], text.encode('UTF-16LE').bytesize, text.tr('a-y', 'b-z').squeeze,
   text.gsub(/(?<word>\p{L}+)/) { $~[:word].size }, format('%08.3f %#x', n / 7.0, n), 'az'.succ,
   [n, n / 3.0, 'ab'].pack('NGa3').unpack1('H*'), StringScanner.new(text).scan_until(/\d+/)]
end

part('collections') do |n|
  numbers = (1..60).to_a.shuffle(random: Random.new(n))
  [numbers.sort_by { [_1 % 7, -_1] }.first(5), numbers.group_by { _1 % 3 }.transform_values(&:first),
   numbers.each_cons(2).count { |a, b| a < b }, (numbers.first(30).to_set & (1..9)).sort,
   numbers.each_slice(20).to_a.transpose.first, numbers.first(5).permutation(2).sum { _1 * _2 },
   (n..).lazy.select(&:odd?).map { _1 * _1 }.first(3)]
end

module Described
  def describe = "#{self.class.name.downcase} of #{area}"
end

module Loud
  def describe = "#{super}!"
end

Square = Struct.new(:side) do
  include Described
  def area = side**2
end

class Oblong
  include Comparable
  include Described
  prepend Loud
  attr_reader :area

  def initialize(width:, height: 2) = @area = width * height
  def <=>(other) = area <=> other.area
end

class Recorder < BasicObject
  def initialize = @calls = []
  def method_missing(name, *rest) = name == :calls ? @calls : (@calls << [name, *rest]; self)
end

part('objects') do |n|
  shapes = [Square.new(n), Oblong.new(width: n), Oblong.new(width: 3, height: n)]
  [shapes.map(&:describe), shapes.drop(1).max.area, Recorder.new.open(n).close.calls]
end

def call_many_times(target) = (1..200).sum { target.step(_1) }

# Each redefinition invalidates a switch point under compiled code.
changing = Class.new
part('redefinition', 60) do |n|
  changing.class_eval("def step(x) = x * #{n} + 1") if n % 6 == 0
  target = changing.new
  target.define_singleton_method(:step) { |x| super(x) - n } if n % 20 == 19
  call_many_times(target)
end

def evaluate(tree)
  case tree
  in Integer then tree
  in [:sum, *terms] then terms.sum { evaluate(_1) }
  in { negate: inner } then -evaluate(inner)
  in String => digits if digits.match?(/\A\d+\z/) then digits.to_i
  end
end

part('patterns') { |n| evaluate([:sum, n, { negate: [:sum, '12', n * 3] }, 4]) }

def first_multiple(of) = (1..).each { return _1 if _1 % of == 0 && _1 > 20 }

part('control') do |n|
  trail = []
  begin
    trail << :try
    trail.size < 3 ? Integer("x#{n}") : n / 0
  rescue ArgumentError
    retry
  rescue ZeroDivisionError => e
    trail << e.message << e.backtrace_locations.map(&:label).first
  ensure
    trail << catch(:out) { 9.times { throw :out, _1 if _1 == n % 9 } }
  end
  add = ->(a, b, c) { a + b * c }.curry
  [trail, first_multiple(n + 1), (add[1][2] >> :to_s.to_proc).call(n), binding.local_variable_get(:n)]
end

def descend(depth) = descend(depth + 1) + 1

part('overflow', 3) do
  descend(0)
rescue SystemStackError, java.lang.StackOverflowError
  :caught
end

part('fibers and threads', 20) do |n|
  fiber = Fiber.new { |x| 3.times { x = Fiber.yield(x * 2) } }
  queue, lock, total = SizedQueue.new(4), Mutex.new, 0
  workers = Array.new(3) { Thread.new { while (x = queue.pop) do lock.synchronize { total += x } end } }
  50.times { queue << _1 * n }
  queue.close
  workers.each(&:join)
  [Array.new(4) { fiber.resume(n + _1) }, total]
end

part('library', 60) do |n|
  record = { 'id' => n, 'tags' => %w[a b], 'when' => (Date.new(2000, 1, 31) >> n).iso8601 }
  copies = [JSON.parse(JSON.generate(record)), YAML.load(YAML.dump(record)),
            Marshal.load(Zlib.inflate(Zlib.deflate(Marshal.dump(record))))]
  page = ERB.new('<% record.each do |k, v| %><%= k %>=<%= v %>;<% end %>').result(binding)
  size = Dir.mktmpdir { |folder| File.write("#{folder}/page", page) && File.stat("#{folder}/page").size }
  [copies.uniq, size, Digest::SHA256.hexdigest(page)[0, 16]]
end

class ByLength
  include java.util.Comparator
  def compare(first, second) = [first.size, first] <=> [second.size, second]
end

class Squares < java.util.AbstractList
  def get(index) = index * index
  def size = 6
end

part('java') do |n|
  words = java.util.TreeSet.new(ByLength.new)
  words.add_all(%W[pear fig #{n} banana])
  [words.to_a, java.util.ArrayList.new(Squares.new).to_a,
   java.util.stream.IntStream.range(0, n).filter(&:even?).map { |x| x * 3 }.sum]
end

puts "#{$parts} parts of Ruby"
