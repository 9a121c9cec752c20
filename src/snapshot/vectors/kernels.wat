;; The inner loops of vector search, 128 bits at a time. JavaScript has no such instructions.
(module
  (memory (export "memory") 1)

  ;; The best score among the sketches from $at up to $end. $total is the sum of the query's sizes.
  ;; The memory starts with four rows of 48 bytes: the query's signs, and then bits 2, 1 and 0 of its sizes.
  (func (export "best") (param $at i32) (param $end i32) (param $total i32) (result i32)
    (local $best i32) (local $score i32) (local $part i32) (local $differs v128) (local $sums v128)
    (local.set $best (i32.const 0x80000000))
    (loop $sketches
      ;; Adds up the sizes where the signs differ. A lane gets at most 3 * 8 * 7, which fits in its byte.
      (local.set $sums (v128.const i64x2 0 0))
      (local.set $part (i32.const 0))
      (loop $parts
        (local.set $differs
          (v128.xor (v128.load (i32.add (local.get $at) (local.get $part))) (v128.load (local.get $part))))
        (i8x16.popcnt (v128.and (local.get $differs) (v128.load offset=48 (local.get $part))))
        (i16x8.shl (i32.const 1))
        (i8x16.add (i8x16.popcnt (v128.and (local.get $differs) (v128.load offset=96 (local.get $part)))))
        (i16x8.shl (i32.const 1))
        (i8x16.add (i8x16.popcnt (v128.and (local.get $differs) (v128.load offset=144 (local.get $part)))))
        (local.set $sums (i8x16.add (local.get $sums)))
        (br_if $parts (i32.lt_u (local.tee $part (i32.add (local.get $part) (i32.const 16))) (i32.const 48))))

      ;; (total - 2 * that sum) * the sketch's length
      (local.get $total)
      (call $sum (i32x4.extadd_pairwise_i16x8_u (i16x8.extadd_pairwise_i8x16_u (local.get $sums))))
      (i32.shl (i32.const 1))
      (i32.sub)
      (local.set $score (i32.mul (i32.load8_u offset=47 (local.get $at))))
      (local.set $best (select (local.get $score) (local.get $best) (i32.gt_s (local.get $score) (local.get $best))))
      (br_if $sketches (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 48))) (local.get $end))))
    (local.get $best))

  ;; A rougher `best` at a quarter of the cost, for each run of sketches that the starts from $starts up to $last mark out.
  ;; It counts where the signs differ among the query's large values, those with bit 2 or 1. $total is their number.
  (func (export "roughBests") (param $sketches i32) (param $starts i32) (param $last i32) (param $total i32) (param $out i32)
    (local $at i32) (local $end i32) (local $best i32) (local $score i32)
    (local $a v128) (local $b v128) (local $c v128) (local $largeA v128) (local $largeB v128) (local $largeC v128)
    (local.set $largeA (v128.or (v128.load (i32.const 48)) (v128.load (i32.const 96))))
    (local.set $largeB (v128.or (v128.load (i32.const 64)) (v128.load (i32.const 112))))
    (local.set $largeC (v128.or (v128.load (i32.const 80)) (v128.load (i32.const 128))))
    (local.set $at (local.get $sketches))
    (loop $runs
      (local.set $end (i32.add (local.get $sketches) (i32.mul (i32.load offset=4 (local.get $starts)) (i32.const 48))))
      (local.set $best (i32.const 0x80000000))
      (block $done (loop $each
        (br_if $done (i32.ge_u (local.get $at) (local.get $end)))
        (local.set $a (v128.and (local.get $largeA) (v128.xor (v128.load (local.get $at)) (v128.load (i32.const 0)))))
        (local.set $b (v128.and (local.get $largeB) (v128.xor (v128.load offset=16 (local.get $at)) (v128.load (i32.const 16)))))
        (local.set $c (v128.and (local.get $largeC) (v128.xor (v128.load offset=32 (local.get $at)) (v128.load (i32.const 32)))))
        ;; A carry-save adder leaves two rows to count, not three.
        (i16x8.shl (i8x16.popcnt (v128.bitselect (local.get $c) (local.get $a) (local.tee $b (v128.xor (local.get $a) (local.get $b))))) (i32.const 1))
        (local.set $a (i8x16.add (i8x16.popcnt (v128.xor (local.get $b) (local.get $c)))))

        ;; The top byte of each product is the sum of eight lanes.
        (local.get $total)
        (i64.shr_u (i64.mul (i64x2.extract_lane 0 (local.get $a)) (i64.const 0x0101010101010101)) (i64.const 56))
        (i64.shr_u (i64.mul (i64x2.extract_lane 1 (local.get $a)) (i64.const 0x0101010101010101)) (i64.const 56))
        (i32.shl (i32.wrap_i64 (i64.add)) (i32.const 1))
        (i32.sub)
        (local.set $score (i32.mul (i32.load8_u offset=47 (local.get $at))))
        (local.set $best (select (local.get $score) (local.get $best) (i32.gt_s (local.get $score) (local.get $best))))
        (local.set $at (i32.add (local.get $at) (i32.const 48)))
        (br $each)))
      (f32.store (local.get $out) (f32.convert_i32_s (local.get $best)))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (br_if $runs (i32.lt_u (local.tee $starts (i32.add (local.get $starts) (i32.const 4))) (local.get $last)))))

  ;; The cosine of each stored vector from $at up to $end with the query, which follows those four rows: 16-bit numbers
  ;; that are $scale times too large, padded with zeros.
  (func (export "cosines") (param $at i32) (param $end i32) (param $dimensions i32) (param $scale f32) (param $out i32)
    (local $i i32) (local $sums v128)
    (loop $vectors
      (local.set $sums (v128.const i64x2 0 0))
      (local.set $i (i32.const 0))
      (loop $sixteens
        (v128.load8x8_s offset=4 (i32.add (local.get $at) (local.get $i)))
        (i32x4.dot_i16x8_s (v128.load offset=192 (i32.shl (local.get $i) (i32.const 1))))
        (v128.load8x8_s offset=12 (i32.add (local.get $at) (local.get $i)))
        (i32x4.dot_i16x8_s (v128.load offset=208 (i32.shl (local.get $i) (i32.const 1))))
        (local.set $sums (i32x4.add (i32x4.add) (local.get $sums)))
        (br_if $sixteens (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 16))) (local.get $dimensions))))
      (local.get $out)
      (f32.mul (f32.convert_i32_s (call $sum (local.get $sums))) (f32.load (local.get $at)))
      (f32.store (f32.div (local.get $scale)))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (local.set $at (i32.add (local.get $at) (i32.add (local.get $dimensions) (i32.const 4))))
      (br_if $vectors (i32.lt_u (local.get $at) (local.get $end)))))

  (func $sum (param $lanes v128) (result i32)
    (i32.add (i32x4.extract_lane 0 (local.get $lanes)) (i32x4.extract_lane 1 (local.get $lanes)))
    (i32.add (i32x4.extract_lane 2 (local.get $lanes)))
    (i32.add (i32x4.extract_lane 3 (local.get $lanes)))))
