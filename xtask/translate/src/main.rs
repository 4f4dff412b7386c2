//! `translate FILE.wgsl...` writes each shader as SPIR-V, HLSL and Metal beside it, with the options that wgpu uses.
//!
//! It is a crate of its own so that xtask starts without naga, and so that it shares the naga of the workspace's tests.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use naga::back::{hlsl, msl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    paths.try_for_each(|path| translate(&path).with_context(|| path.display().to_string()))
}

fn translate(path: &Path) -> Result<()> {
    let source = fs::read_to_string(path)?;
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| anyhow!(error.emit_to_string(&source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP)
        .subgroup_stages(ShaderStages::COMPUTE)
        .subgroup_operations(SubgroupOperationSet::all())
        .validate(&module)
        .map_err(|error| anyhow!(error.emit_to_string(&source)))?;
    let checking = |buffer| BoundsCheckPolicies { index: BoundsCheckPolicy::Restrict, buffer, ..Default::default() };

    // On Vulkan the card checks buffers itself, if it has robustBufferAccess2, as all of AMD's do.
    let options = spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: checking(BoundsCheckPolicy::Unchecked),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    let entry = spv::PipelineOptions { shader_stage: naga::ShaderStage::Compute, entry_point: "main".into() };
    let words = spv::write_vec(&module, &info, &options, Some(&entry))?;
    fs::write(path.with_extension("spv"), Vec::from_iter(words.into_iter().flat_map(u32::to_ne_bytes)))?;

    let (options, mut text) =
        (hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() }, String::new());
    for entry in
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?.entry_point_names
    {
        entry?;
    }
    fs::write(path.with_extension("hlsl"), text)?;

    let bounds_check_policies = checking(BoundsCheckPolicy::Restrict);
    let options = msl::Options { lang_version: (2, 1), bounds_check_policies, ..Default::default() };
    let (text, translated) = msl::write_string(&module, &info, &options, &Default::default())?;
    for entry in translated.entry_point_names {
        entry?;
    }
    Ok(fs::write(path.with_extension("metal"), text)?)
}
