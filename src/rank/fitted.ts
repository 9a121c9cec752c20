/** Each signal's weight for a question and for a report. */
export const FITTED: Readonly<Record<string, readonly [number, number]>> = {
 "beside-best": [
  0.31,
  0.16
 ],
 "best-chunk-all": [
  1.42,
  0.18
 ],
 "best-chunk-code": [
  0.28,
  0.64
 ],
 "best-logic-all": [
  -0.06,
  0.53
 ],
 "best-logic-code": [
  0.14,
  0.6
 ],
 "best-logic-prose": [
  0.31,
  0.58
 ],
 "best-logic-title": [
  0.2,
  0.53
 ],
 "branches": [
  0.57,
  0.12
 ],
 "calls-best": [
  -0.36,
  0.55
 ],
 "churn": [
  -0.28,
  -0.91
 ],
 "cited": [
  1.02,
  1.61
 ],
 "co-change": [
  0.13,
  0.27
 ],
 "co-change-test": [
  1.02,
  1.6
 ],
 "commented": [
  0.77,
  -0.71
 ],
 "commit-words": [
  0.16,
  0.69
 ],
 "declarations": [
  -0.93,
  -1.04
 ],
 "defines-exactly": [
  0.27,
  0.76
 ],
 "defines-member": [
  1.09,
  0.49
 ],
 "defines-title": [
  1.11,
  0.32
 ],
 "defines-type": [
  0.58,
  0.09
 ],
 "defines-word": [
  0.43,
  0.72
 ],
 "density": [
  1.54,
  1.08
 ],
 "doc": [
  -3.31,
  -3.19
 ],
 "doc-words": [
  1.61,
  0.6
 ],
 "example": [
  -2.38,
  -1.86
 ],
 "fan-out": [
  1.05,
  0.72
 ],
 "file-all": [
  0.15,
  0.31
 ],
 "file-joined": [
  0.92,
  0.15
 ],
 "file-prose": [
  0.63,
  0.85
 ],
 "in-trace": [
  0.4,
  0.81
 ],
 "latest-churn": [
  -0.45,
  0.94
 ],
 "like-best": [
  0.95,
  0.71
 ],
 "like-closest": [
  0.14,
  0.59
 ],
 "like-recent": [
  0.76,
  0.71
 ],
 "like-test": [
  1.11,
  0.8
 ],
 "like-title": [
  0.84,
  0.48
 ],
 "monopoly": [
  1.03,
  -0.25
 ],
 "name-as-code": [
  0.32,
  -0.03
 ],
 "name-in-text": [
  1.46,
  1.31
 ],
 "name-in-title": [
  0.64,
  1.32
 ],
 "name-parts": [
  0.93,
  -0.07
 ],
 "named": [
  0.34,
  0.97
 ],
 "named-line": [
  0.84,
  1.67
 ],
 "not-code": [
  -1.76,
  -1.68
 ],
 "path": [
  1.29,
  0.9
 ],
 "quoted": [
  -0.37,
  0.67
 ],
 "size": [
  -0.09,
  -0.2
 ],
 "symbol-names": [
  0.62,
  0.64
 ],
 "test": [
  -3.57,
  -4.24
 ],
 "tested-churn": [
  0.31,
  0.53
 ],
 "tooling": [
  -1.74,
  -2.13
 ],
 "trace-depth": [
  0.45,
  0.89
 ],
 "used-by-best": [
  1.17,
  1.4
 ],
 "chunk-all": [
  0.9,
  1.2
 ],
 "chunk-branches": [
  0.38,
  0.42
 ],
 "chunk-called": [
  0.74,
  0.96
 ],
 "chunk-code": [
  0.08,
  0.53
 ],
 "chunk-comment": [
  -1.22,
  -1.86
 ],
 "chunk-defines": [
  0.19,
  0.33
 ],
 "chunk-defines-member": [
  1.35,
  1.45
 ],
 "chunk-frame": [
  0.41,
  0.48
 ],
 "chunk-function-words": [
  0.18,
  0.46
 ],
 "chunk-header": [
  -1.41,
  -1.52
 ],
 "chunk-joined": [
  0.37,
  0.33
 ],
 "chunk-like-best": [
  1.26,
  0.97
 ],
 "chunk-line": [
  1.27,
  1.48
 ],
 "chunk-near": [
  1.16,
  1.03
 ],
 "chunk-owner": [
  0.46,
  0.34
 ],
 "chunk-owner-words": [
  0.77,
  0.77
 ],
 "chunk-pasted": [
  0.97,
  1.13
 ],
 "chunk-prose": [
  1.12,
  1.5
 ],
 "chunk-quoted": [
  0.19,
  0.42
 ],
 "chunk-rest": [
  -0.02,
  -0.16
 ],
 "chunk-same": [
  1.57,
  1.7
 ],
 "chunk-size": [
  1.33,
  0.9
 ],
 "chunk-symbol-words": [
  1.89,
  2.1
 ],
 "chunk-test": [
  -0.48,
  -0.53
 ]
};
