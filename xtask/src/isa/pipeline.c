// Creates a compute pipeline from a SPIR-V file, as wgpu would, so that the driver compiles it and prints the result.
// wgpu cannot open a card that is not there, and Vulkan's own API would need `unsafe` in Rust.

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define TRY(call) \
    if ((call) != VK_SUCCESS) return fprintf(stderr, "failed: %s\n", #call), EXIT_FAILURE
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { BINDINGS = 9, MAX_WORDS = 1 << 22 };

int main(int count, char **arguments) {
    static uint32_t words[MAX_WORDS];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return fputs("usage: pipeline FILE.spv\n", stderr), EXIT_FAILURE;
    size_t bytes = fread(words, 1, sizeof words, file);

    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo of_instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    VkInstance instance;
    TRY(vkCreateInstance(&of_instance, NULL, &instance));
    uint32_t cards = 1;
    VkPhysicalDevice card;
    TRY(vkEnumeratePhysicalDevices(instance, &cards, &card));

    VkPhysicalDeviceRobustness2FeaturesEXT robustness = {
        TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT), .robustBufferAccess2 = VK_TRUE};
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo of_device = {
        TYPE(DEVICE_CREATE_INFO),
        .pNext = &robustness,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &(const char *){VK_EXT_ROBUSTNESS_2_EXTENSION_NAME},
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.robustBufferAccess = VK_TRUE},
    };
    VkDevice device;
    TRY(vkCreateDevice(card, &of_device, NULL, &device));

    // As in bindings.wgsl: one uniform, then storage.
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    for (uint32_t index = 0; index < BINDINGS; index++) {
        VkDescriptorType type = index ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
        bindings[index] = (VkDescriptorSetLayoutBinding){index, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    VkDescriptorSetLayoutCreateInfo of_set = {
        TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = BINDINGS, .pBindings = bindings};
    VkDescriptorSetLayout set;
    TRY(vkCreateDescriptorSetLayout(device, &of_set, NULL, &set));

    VkPipelineLayoutCreateInfo of_layout = {
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set};
    VkShaderModuleCreateInfo of_module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = bytes, .pCode = words};
    VkComputePipelineCreateInfo of_pipeline = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO),
        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main",
                  .flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT},
    };
    TRY(vkCreatePipelineLayout(device, &of_layout, NULL, &of_pipeline.layout));
    TRY(vkCreateShaderModule(device, &of_module, NULL, &of_pipeline.stage.module));
    VkPipeline pipeline;
    TRY(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &of_pipeline, NULL, &pipeline));
    return EXIT_SUCCESS;
}
