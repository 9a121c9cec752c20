;; Embedding spends its time here. JavaScript has no instructions for four numbers at a time.
(module
  (memory (export "memory") 1)

  ;; Adds the floats at $row, times $weight, to those with which the memory starts. $bytes is a multiple of 16.
  (func (export "add") (param $row i32) (param $weight f32) (param $bytes i32)
    (local $at i32) (local $weights v128)
    (local.set $weights (f32x4.splat (local.get $weight)))
    (loop $fours
      (local.get $at)
      (f32x4.mul (v128.load (i32.add (local.get $row) (local.get $at))) (local.get $weights))
      (f32x4.add (v128.load (local.get $at)))
      (v128.store)
      (br_if $fours (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $bytes))))))
