;; Embedding spends its time here. WebAssembly has instructions for four numbers at a time, and needs no warming up.
;; Every $bytes is a multiple of 16.
(module
  (memory (export "memory") 1)

  ;; Adds the floats at $row, times $weight, to those at $total.
  (func (export "add") (param $total i32) (param $row i32) (param $weight f32) (param $bytes i32)
    (local $at i32) (local $weights v128)
    (local.set $weights (f32x4.splat (local.get $weight)))
    (loop $fours
      (i32.add (local.get $total) (local.get $at))
      (f32x4.mul (v128.load (i32.add (local.get $row) (local.get $at))) (local.get $weights))
      (f32x4.add (v128.load (i32.add (local.get $total) (local.get $at))))
      (v128.store)
      (br_if $fours (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $bytes)))))

  ;; Scales the floats at $row to length 1, rounding exactly as `normalise` in model.ts does. Returns the sum of their squares.
  (func (export "normalise") (param $row i32) (param $bytes i32) (result f64)
    (local $at i32) (local $end i32) (local $value f64) (local $squares f64) (local $scale f64)
    (local.set $end (i32.add (local.tee $at (local.get $row)) (local.get $bytes)))
    (loop $sum
      (local.set $value (f64.promote_f32 (f32.load (local.get $at))))
      (local.set $squares (f64.add (local.get $squares) (f64.mul (local.get $value) (local.get $value))))
      (br_if $sum (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $end))))
    (if (f64.gt (local.get $squares) (f64.const 0))
      (then (local.set $scale (f64.div (f64.const 1) (f64.sqrt (local.get $squares))))))
    (loop $scaling
      (f32.store (local.get $row)
        (f32.demote_f64 (f64.mul (f64.promote_f32 (f32.load (local.get $row))) (local.get $scale))))
      (br_if $scaling (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 4))) (local.get $end))))
    (local.get $squares)))
