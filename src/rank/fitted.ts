/** Each signal's weight for a question and for a report. */
export const FITTED: Readonly<Record<string, readonly [number, number]>> = {
 "beside-best": [
  0.34,
  0.08
 ],
 "best-chunk-all": [
  0.68,
  0.17
 ],
 "best-chunk-code": [
  0.72,
  0.84
 ],
 "best-chunk-prose": [
  0.93,
  0.83
 ],
 "best-chunk-title": [
  0.78,
  0.29
 ],
 "central": [
  -0.01,
  -0.06
 ],
 "churn": [
  -0.31,
  -1.29
 ],
 "co-change": [
  0.63,
  0.75
 ],
 "commit-words-all": [
  0.22,
  0.6
 ],
 "commit-words-title": [
  -0.03,
  0.36
 ],
 "data": [
  -0.57,
  -0.36
 ],
 "defines": [
  0.36,
  -0.28
 ],
 "defines-exactly": [
  0.36,
  0.79
 ],
 "defines-member": [
  0.76,
  0.39
 ],
 "defines-prose": [
  0.5,
  -0.07
 ],
 "defines-title": [
  0.64,
  0.23
 ],
 "defines-title-word": [
  0.9,
  1.29
 ],
 "defines-type": [
  0.69,
  0.21
 ],
 "defines-word": [
  -0.29,
  -0.48
 ],
 "depth": [
  -0.21,
  0.03
 ],
 "doc": [
  -4.22,
  -4.45
 ],
 "doc-words": [
  1.46,
  0.45
 ],
 "example": [
  -2.14,
  -1.81
 ],
 "file-all": [
  0.56,
  0.43
 ],
 "file-code": [
  0.09,
  0.61
 ],
 "file-name": [
  -0.46,
  -0.43
 ],
 "file-name-exact": [
  0.88,
  0.24
 ],
 "file-name-prefix": [
  1.33,
  0.3
 ],
 "file-prose": [
  0.35,
  0.39
 ],
 "file-title": [
  0.61,
  0.78
 ],
 "folder-file": [
  0.18,
  -0.04
 ],
 "in-trace": [
  0.5,
  1.0
 ],
 "internal": [
  0.0,
  0.63
 ],
 "like-commits-all": [
  0.5,
  0.68
 ],
 "like-commits-title": [
  0.87,
  1.12
 ],
 "named": [
  0.79,
  1.57
 ],
 "named-folder": [
  0.15,
  0.31
 ],
 "named-line": [
  0.9,
  1.74
 ],
 "named-module": [
  0.23,
  0.17
 ],
 "names-all": [
  0.6,
  0.45
 ],
 "names-code": [
  -0.14,
  -0.09
 ],
 "names-prose": [
  0.23,
  0.18
 ],
 "names-title": [
  0.12,
  0.33
 ],
 "namesake-of-best": [
  -0.31,
  -0.06
 ],
 "no-symbols": [
  -0.56,
  -0.85
 ],
 "not-code": [
  -1.78,
  -1.58
 ],
 "pasted": [
  0.08,
  0.17
 ],
 "path-all": [
  1.03,
  1.29
 ],
 "path-code": [
  -0.49,
  -0.3
 ],
 "path-prose": [
  0.26,
  0.19
 ],
 "path-title": [
  0.63,
  0.09
 ],
 "quoted": [
  -0.29,
  0.73
 ],
 "recent-churn": [
  0.5,
  1.33
 ],
 "size": [
  0.55,
  0.34
 ],
 "symbol-words": [
  0.07,
  0.03
 ],
 "test": [
  -4.18,
  -5.06
 ],
 "tested-by-best": [
  -0.1,
  0.22
 ],
 "tiny": [
  -0.33,
  -0.6
 ],
 "top-chunks-all": [
  -0.16,
  -0.27
 ],
 "top-chunks-code": [
  0.28,
  0.12
 ],
 "top-chunks-prose": [
  0.28,
  0.53
 ],
 "top-chunks-title": [
  0.37,
  0.31
 ],
 "trace-depth": [
  0.37,
  0.73
 ],
 "used-by-best": [
  1.32,
  1.31
 ],
 "uses-best": [
  0.79,
  0.55
 ],
 "wanted-doc": [
  -1.14,
  -1.0
 ],
 "wanted-test": [
  -1.41,
  -1.77
 ],
 "chunk-all": [
  1.45,
  1.82
 ],
 "chunk-branches": [
  0.6,
  0.63
 ],
 "chunk-code": [
  0.14,
  0.8
 ],
 "chunk-comment": [
  -1.15,
  -1.94
 ],
 "chunk-constructor": [
  0.31,
  -0.05
 ],
 "chunk-defines": [
  0.36,
  0.44
 ],
 "chunk-defines-member": [
  1.53,
  1.48
 ],
 "chunk-defines-title": [
  0.04,
  0.06
 ],
 "chunk-defines-word": [
  0.36,
  0.15
 ],
 "chunk-frame": [
  0.39,
  0.45
 ],
 "chunk-function": [
  -0.05,
  0.16
 ],
 "chunk-header": [
  0.68,
  1.07
 ],
 "chunk-line": [
  1.6,
  1.86
 ],
 "chunk-owner": [
  0.47,
  0.32
 ],
 "chunk-owner-words": [
  1.41,
  1.45
 ],
 "chunk-pasted": [
  1.03,
  1.2
 ],
 "chunk-prose": [
  0.96,
  1.2
 ],
 "chunk-quoted": [
  0.23,
  0.57
 ],
 "chunk-size": [
  1.21,
  0.7
 ],
 "chunk-symbol-words": [
  1.96,
  2.14
 ],
 "chunk-test": [
  -0.57,
  -0.64
 ],
 "chunk-title": [
  0.26,
  0.48
 ]
};
