//! Declarations by syn.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use serde_json::{json, Map, Value};
use std::{error::Error, fs, io, mem};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

#[derive(Default)]
struct Lister {
    /// Empty, or a qualified name and a dot.
    owner: String,
    found: Vec<Value>,
}

impl Lister {
    fn add(&mut self, name: &syn::Ident) {
        // `const _` declares nothing.
        if name != "_" {
            self.found.push(json!({ "name": format!("{}{name}", self.owner), "line": name.span().start().line }));
        }
    }

    fn inside(&mut self, owner: String, list: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.owner, owner + ".");
        list(self);
        self.owner = outer;
    }

    /// Braces are read as items if they parse as such. If not, the braces within them are tried.
    fn embedded(&mut self, tokens: TokenStream) {
        if let Ok(file) = syn::parse2::<syn::File>(tokens.clone()) {
            return self.visit_file(&file);
        }
        for token in tokens {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => self.embedded(group.stream()),
                _ => {}
            }
        }
    }
}

/// For each kind of node with an `ident`: lists it, then whatever it holds as its members.
macro_rules! named {
    ($($method:ident: $node:ident),* $(,)?) => {$(
        fn $method(&mut self, node: &syn::$node) {
            self.add(&node.ident);
            self.inside(format!("{}{}", self.owner, node.ident), |lister| visit::$method(lister, node));
        }
    )*};
}

impl Visit<'_> for Lister {
    named! {
        visit_signature: Signature, visit_item_mod: ItemMod, visit_item_struct: ItemStruct,
        visit_item_enum: ItemEnum, visit_item_union: ItemUnion, visit_item_trait: ItemTrait,
        visit_item_trait_alias: ItemTraitAlias, visit_item_type: ItemType, visit_item_const: ItemConst,
        visit_item_static: ItemStatic, visit_impl_item_const: ImplItemConst, visit_impl_item_type: ImplItemType,
        visit_trait_item_const: TraitItemConst, visit_trait_item_type: TraitItemType,
        visit_foreign_item_static: ForeignItemStatic, visit_foreign_item_type: ForeignItemType,
    }

    fn visit_variant(&mut self, node: &syn::Variant) {
        self.add(&node.ident);
    }

    fn visit_field(&mut self, node: &syn::Field) {
        node.ident.iter().for_each(|name| self.add(name));
    }

    fn visit_item_impl(&mut self, node: &syn::ItemImpl) {
        self.inside(type_name(&node.self_ty), |lister| visit::visit_item_impl(lister, node));
    }

    fn visit_item_macro(&mut self, node: &syn::ItemMacro) {
        match &node.ident {
            Some(name) => self.add(name),
            None => self.visit_macro(&node.mac),
        }
    }

    fn visit_macro(&mut self, node: &syn::Macro) {
        if matches!(node.delimiter, syn::MacroDelimiter::Brace(_)) {
            self.embedded(node.tokens.clone());
        }
    }

    // What these hold is local.
    fn visit_block(&mut self, _: &syn::Block) {}
    fn visit_expr(&mut self, _: &syn::Expr) {}
    fn visit_type(&mut self, _: &syn::Type) {}
}

/// `View` in `&'a mut ui::View<'a>`. A type without a name goes by its text.
fn type_name(node: &syn::Type) -> String {
    let path = match node {
        syn::Type::Reference(inner) => return type_name(&inner.elem),
        syn::Type::Ptr(inner) => return type_name(&inner.elem),
        syn::Type::Path(inner) => Some(&inner.path),
        syn::Type::TraitObject(inner) => inner.bounds.iter().find_map(|bound| match bound {
            syn::TypeParamBound::Trait(bound) => Some(&bound.path),
            _ => None,
        }),
        _ => None,
    };
    match path.and_then(|path| path.segments.last()) {
        Some(segment) => segment.ident.to_string(),
        None => node.span().source_text().unwrap_or_default(),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut facts = Map::new();
    for path in io::stdin().lines() {
        let path = path?;
        let described = match syn::parse_file(&fs::read_to_string(&path)?) {
            Ok(file) => {
                let mut lister = Lister::default();
                lister.visit_file(&file);
                json!({ "declarations": lister.found })
            }
            Err(error) => json!({ "error": error.to_string() }),
        };
        facts.insert(path, described);
    }
    println!("{}", Value::Object(facts));
    Ok(())
}
