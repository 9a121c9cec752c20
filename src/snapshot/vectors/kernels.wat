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

  ;; The product of the stored vector at $at and the query, which follows those four rows: 16-bit numbers, padded with zeros.
  (func (export "dot") (param $at i32) (param $dimensions i32) (result f32)
    (local $i i32) (local $sums v128)
    (loop $eights
      (v128.load8x8_s offset=4 (i32.add (local.get $at) (local.get $i)))
      (i32x4.dot_i16x8_s (v128.load offset=192 (i32.shl (local.get $i) (i32.const 1))))
      (local.set $sums (i32x4.add (local.get $sums)))
      (br_if $eights (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 8))) (local.get $dimensions))))
    (f32.mul (f32.convert_i32_s (call $sum (local.get $sums))) (f32.load (local.get $at))))

  (func $sum (param $lanes v128) (result i32)
    (i32.add (i32x4.extract_lane 0 (local.get $lanes)) (i32x4.extract_lane 1 (local.get $lanes)))
    (i32.add (i32x4.extract_lane 2 (local.get $lanes)))
    (i32.add (i32x4.extract_lane 3 (local.get $lanes)))))
