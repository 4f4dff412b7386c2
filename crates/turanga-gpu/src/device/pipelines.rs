//! The bindings of the shaders, and compiling for them.

use crate::driver::creation_lock;

/// Every shader's uniform fits this.
const UNIFORM_BYTES: u64 = 32;
const STORAGE_BINDINGS: usize = 8;

pub type Storage<'a> = [&'a wgpu::Buffer; STORAGE_BINDINGS];

/// Which `bindings.wgsl` a shader has.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    Grid,
    Lattice,
}

/// The bindings of a family: a uniform, and then storage.
pub struct Layout {
    bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
}

impl Layout {
    pub fn new(device: &wgpu::Device, family: Family) -> Self {
        // The kernels may write so many of the last bindings.
        let written = match family {
            Family::Grid => 2,
            Family::Lattice => 4,
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(UNIFORM_BYTES),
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
        Self { bindings, layout }
    }

    pub fn bind(&self, device: &wgpu::Device, dispatches: &wgpu::Buffer, storage: Storage<'_>) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(UNIFORM_BYTES);
        let uniform = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: dispatches, offset: 0, size });
        let resources = [uniform].into_iter().chain(storage.map(wgpu::Buffer::as_entire_binding));
        let entries =
            Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.bindings, entries: &entries })
    }

    pub fn compile(&self, device: &wgpu::Device, source: &str) -> wgpu::ComputePipeline {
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
