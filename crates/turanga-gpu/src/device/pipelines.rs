//! Compiling programs, once each.

use std::collections::HashMap;

use super::creation_lock;
use crate::lattice;
use crate::program::Program;
use crate::wire::{self, bytes_of};

pub struct Pipelines {
    pub plane: Layout,
    pub lattice: Layout,
    pub compiled: HashMap<Program, wgpu::ComputePipeline>,
    pub compiled_lattices: HashMap<lattice::Program, wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            plane: Layout::new(device, bytes_of::<wire::Dispatch>(1), 2),
            lattice: Layout::new(device, bytes_of::<lattice::Dispatch>(1), 1 + lattice::PAGES),
            compiled: HashMap::new(),
            compiled_lattices: HashMap::new(),
        }
    }
}

/// The bindings of a `bindings.wgsl`: a uniform, and then storage.
pub struct Layout {
    uniform_bytes: u64,
    bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
}

const STORAGE_BINDINGS: usize = 8;

pub type Storage<'a> = [&'a wgpu::Buffer; STORAGE_BINDINGS];

impl Layout {
    /// The kernels may write so many of the last bindings.
    fn new(device: &wgpu::Device, uniform_bytes: u64, written: usize) -> Self {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(uniform_bytes),
        };
        let storage = (0..STORAGE_BINDINGS).map(|binding| wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: binding + written < STORAGE_BINDINGS },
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
        Self { uniform_bytes, bindings, layout }
    }

    pub fn bind(&self, device: &wgpu::Device, dispatches: &wgpu::Buffer, storage: Storage<'_>) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(self.uniform_bytes);
        let uniform = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: dispatches, offset: 0, size });
        let resources = [uniform].into_iter().chain(storage.map(wgpu::Buffer::as_entire_binding));
        let entries =
            Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.bindings, entries: &entries })
    }

    pub fn compile(&self, device: &wgpu::Device, source: String) -> wgpu::ComputePipeline {
        let _lock = creation_lock();
        let source = wgpu::ShaderSource::Wgsl(source.into());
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
