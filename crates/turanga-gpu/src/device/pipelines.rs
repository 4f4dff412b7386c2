//! Compiling programs, once each.

use std::collections::HashMap;

use super::creation_lock;
use crate::program::Program;
use crate::wire::{self, bytes_of};

/// The bindings of `bindings.wgsl`, after the uniform: which of them the kernels may write.
const IS_WRITTEN: [bool; 8] = [false, false, false, false, false, false, true, true];

pub struct Pipelines {
    pub bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    pub compiled: HashMap<Program, wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(bytes_of::<wire::Dispatch>(1)),
        };
        let storage = IS_WRITTEN.map(|is_written| wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: !is_written },
            has_dynamic_offset: false,
            min_binding_size: None,
        });
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty,
            count: None,
        };
        let entries = Vec::from_iter((0..).zip([uniform].into_iter().chain(storage)).map(entry));
        let bindings =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        Self { bindings, layout, compiled: HashMap::new() }
    }

    pub fn compile(&self, device: &wgpu::Device, program: &Program) -> wgpu::ComputePipeline {
        let _lock = creation_lock();
        let source = wgpu::ShaderSource::Wgsl(program.source().into());
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: Some("main"),
            // The kernels write their workgroup memory before they read it, and one lane might do all the zeroing.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
