/** The GitHub repositories for each language. A clone's folder has the repository's name without its owner. */
export const REPOSITORIES: Readonly<Record<string, readonly (readonly [name: string, commit: string])[]>> = {
  dart: [
    ["dart-lang/shelf", "fb3f931d2c15"],
    ["rrousselGit/provider", "6cfb56aec9f4"],
  ],
  hcl: [
    ["terraform-aws-modules/terraform-aws-vpc", "82d1929e669e"],
    ["terraform-google-modules/terraform-google-network", "3012d98fcb70"],
  ],
  objc: [
    ["AFNetworking/AFNetworking", "d9f589cc2c1f"],
    ["SnapKit/Masonry", "8bd77ea92bbe"],
  ],
  zig: [
    ["Hejsil/zig-clap", "e91d66b1abba"],
    ["karlseguin/http.zig", "86a44b63bda3"],
  ],
  haskell: [
    ["koalaman/shellcheck", "764802b7c023"],
    ["scotty-web/scotty", "b5f4dfbdbd6c"],
  ],
  powershell: [
    ["dahlbyk/posh-git", "bbc5ac380018"],
    ["psake/psake", "3b1ab161e6a5"],
  ],
  gdscript: [
    ["bitwes/Gut", "70263408b024"],
    ["nathanhoad/godot_dialogue_manager", "e5b8d68d34e3"],
  ],
  r: [
    ["tidyverse/stringr", "cc49bf4686b6"],
    ["r-lib/httr", "df11e216f5e1"],
  ],
  groovy: [
    ["jenkinsci/JenkinsPipelineUnit", "fabd23c9ec8a"],
    ["ajoberstar/grgit", "88a80407a1bd"],
  ],
  solidity: [
    ["transmissions11/solmate", "89365b880c4f"],
    ["Uniswap/v3-core", "d8b1c635c275"],
  ],
  ocaml: [
    ["mirage/alcotest", "b26e58f62c93"],
    ["dbuenzli/cmdliner", "b34418c047cd"],
  ],
  julia: [
    ["JuliaIO/JSON.jl", "c59e2cc682db"],
    ["JuliaCollections/DataStructures.jl", "80de06b27fad"],
  ],
  perl: [
    ["plack/Plack", "c8215144d5e0"],
    ["libwww-perl/URI", "e5edc02fc363"],
  ],
};
